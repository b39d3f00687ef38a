"""Tables to records, and records to the graph."""
