"""Pushing the graph to Neo4j, and pulling one from there."""
