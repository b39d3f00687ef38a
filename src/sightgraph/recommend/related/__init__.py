"""Attractions related to one."""
