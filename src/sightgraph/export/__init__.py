"""The graph in other tools: files of standard formats, and Neo4j."""
