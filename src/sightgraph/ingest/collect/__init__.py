"""Attractions from open data services and web sites, as rows for the import."""
