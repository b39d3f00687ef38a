"""Stored records into the graph, and back into attractions with all their values."""
