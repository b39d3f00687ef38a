"""The entities of a graph under construction."""

from collections.abc import Sequence

from sightgraph.core.names import fold
from sightgraph.core.records import Attraction
from sightgraph.graph.ontology import ATTRACTION, identity, spell

Edge = tuple[int, str, int]


class Entities:
    """Gives each entity one index. Labels match in any spelling, and ids letter for letter."""

    def __init__(self, attractions: Sequence[Attraction]) -> None:
        self.spellings = [attraction.id for attraction in attractions]
        self.labels = [list(attraction.names) for attraction in attractions]
        self.kinds = [ATTRACTION] * len(attractions)
        self._indices = {(ATTRACTION, each): index for index, each in enumerate(self.spellings)}
        self._taken = set(self.spellings)

    def get(self, kind: str, name: str) -> int | None:
        return self._indices.get((kind, identity(kind, name)))

    def add(self, kind: str, label: str, within: str | None = None) -> int:
        """The entity's index. `within` tells it from others of the same label, such as Chaoyang (Beijing)."""
        name = f"{label} ({within})" if within else label
        index = self._indices.setdefault((kind, identity(kind, name)), len(self.spellings))
        if index == len(self.spellings):
            spelling = spell(kind, name)
            while spelling in self._taken:
                spelling += "'"
            self._taken.add(spelling)
            self.spellings.append(spelling)
            self.labels.append([label])
            self.kinds.append(kind)
        return index

    def add_label(self, entity: int, label: str) -> None:
        if fold(label) not in map(fold, self.labels[entity]):
            self.labels[entity].append(label)
