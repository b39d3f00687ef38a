"""A table's rows into attractions, reviews and triples."""
