"""The ontology and the immutable graph snapshot."""
