"""Turn tourism data into a knowledge graph, and recommend attractions with reasons."""
