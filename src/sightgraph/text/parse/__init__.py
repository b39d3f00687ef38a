"""Parsers that turn a cell's text into a value."""
