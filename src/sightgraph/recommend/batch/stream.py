"""Many users' lists, made as they are read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from sightgraph.core.processes import in_processes, process_count
from sightgraph.core.progress import Progress
from sightgraph.graph.graph import Graph
from sightgraph.graph.visits import Visits
from sightgraph.ingest.graph_build.reader import AttractionReader
from sightgraph.recommend.batch.audience import Audience
from sightgraph.recommend.cards import with_cards
from sightgraph.recommend.results import Recommendation
from sightgraph.recommend.scorer import ExplainingScorer
from sightgraph.recommend.scorers.registry import is_built_in
from sightgraph.recommend.steering.setup import ListSetup

_FIRST_USERS, _PART_LINES = 16, 2_500


@dataclass(frozen=True)
class ListStream(Iterator[Recommendation]):
    """The lines of each user in turn. With `cards`, each gets its card from there."""

    audience: Audience
    graph: Graph
    scorers: Mapping[str, ExplainingScorer]
    setup: ListSetup
    histories: Visits
    reasons: bool
    cards: AttractionReader | None
    progress: Progress

    def __next__(self) -> Recommendation:
        return next(self._lines)

    def as_texts(self, spell: Callable[[Iterable[Recommendation]], Iterable[str]]) -> Iterator[str]:
        """In place of the lines, what `spell` makes of them. It gets those of some users at a time, on any core."""
        members, k = self.audience.members, self.setup.options.k
        can_fork = not self.cards and all(is_built_in(each.label.model) for each in members)
        if not can_fork or process_count(len(members) * k) < 2:
            yield from spell(self)
            return

        def texts_of(rows: range) -> list[str]:
            part, histories = self.audience.part(rows.start, len(rows)), self.histories.select(np.array(rows, int))
            return list(spell(part.lists(self.graph, self.scorers, self.setup, histories, reasons=self.reasons)))

        # The first users are served here, so that the other processes find the scorer ready.
        size, total = max(_PART_LINES // k, _FIRST_USERS), len(members)
        first = range(min(_FIRST_USERS, total))
        rest = [range(start, min(start + size, total)) for start in range(len(first), total, size)]
        results = chain([texts_of(first)], in_processes(texts_of, rest, total * k))
        for rows, texts in zip([first, *rest], results, strict=True):
            self.progress("Recommending", rows.stop, total)
            yield from texts

    @cached_property
    def _lines(self) -> Iterator[Recommendation]:
        lines = self.audience.lists(
            self.graph, self.scorers, self.setup, self.histories, reasons=self.reasons, progress=self.progress
        )
        return with_cards(self.cards, lines) if self.cards else lines
