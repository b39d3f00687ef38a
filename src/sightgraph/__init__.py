"""Turn tourism data into a knowledge graph, and recommend attractions with reasons."""

from sightgraph.core.errors import (
    ConfigError,
    InputError,
    NotFoundError,
    SightgraphError,
    StoreError,
    TrainingError,
)
from sightgraph.project import Project

__all__ = [
    "ConfigError",
    "InputError",
    "NotFoundError",
    "Project",
    "SightgraphError",
    "StoreError",
    "TrainingError",
]
