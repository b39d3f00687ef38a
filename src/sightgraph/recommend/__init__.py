"""Models, ranking, filters and reasons."""
