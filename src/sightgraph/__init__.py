"""Turn tourism data into a knowledge graph, and recommend attractions with reasons."""

from sightgraph.core.errors import (
    CollectError,
    ConfigError,
    InputError,
    NotFoundError,
    SightgraphError,
    StoreError,
    TrainingError,
)
from sightgraph.project import Project

__all__ = [
    "CollectError",
    "ConfigError",
    "InputError",
    "NotFoundError",
    "Project",
    "SightgraphError",
    "StoreError",
    "TrainingError",
]
