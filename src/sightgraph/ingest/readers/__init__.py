"""A reader for each file format; each gives a table of text."""
