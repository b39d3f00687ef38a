"""Getting data in: reading files, matching columns, resolving places and building the graph."""
