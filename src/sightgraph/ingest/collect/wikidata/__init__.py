"""Sights from the Wikidata Query Service."""
