"""How often a place's kind is inferred from its name and description, and how often rightly.

    SIGHTGRAPH_DATA=DIR python benchmarks/kinds.py

The places are those whose stated categories name a built-in one, and those categories are hidden. An inferred kind is
right if it is a stated one, or lies above or under one.
"""

import os
import tempfile
from pathlib import Path

from sightgraph import Project
from sightgraph.core.categories import find_category, path_of
from sightgraph.core.records import Attraction
from sightgraph.ingest.enrich.describe import described
from sightgraph.ingest.enrich.kinds import narrowest

CATALOGUES = {
    "China": "catalogues/ctrip-37-cities/*.csv",
    "Thailand": "catalogues/thailand-tat/*.csv",
    "London": "bench/london/attractions.csv",
}


def verdicts(places: list[Attraction]) -> list[bool | None]:
    """None where no kind is inferred."""
    found = []
    for place in places:
        if "inferred" not in place.sources.get("category", "") and (stated := narrowest(place.category)):
            name = described(Attraction(place.id, place.names, description=place.description)).kind
            kind = name and find_category(name)
            found.append(kind and any(kind in path_of(each) or each in path_of(kind) for each in stated))
    return found


def main() -> None:
    print("| Catalogue | Places | A kind is inferred | Of those, right |\n|---|---|---|---|")
    for name, pattern in CATALOGUES.items():
        with tempfile.TemporaryDirectory() as folder:
            project = Project(folder)
            project.import_attractions(*sorted(Path(os.environ["SIGHTGRAPH_DATA"]).glob(pattern)))
            found = verdicts(project.export("attractions"))
        judged = [each for each in found if each is not None]
        print(f"| {name} | {len(found):,} | {len(judged) / len(found):.0%} | {sum(judged) / len(judged):.0%} |")


if __name__ == "__main__":
    main()
