"""The sample as three CSV files, for the demo to import and for users to look at."""

import csv
import io
from importlib.resources import files
from pathlib import Path

from sightgraph.core.records import Kind
from sightgraph.ingest.sample.travellers import simulate_reviews

NOTICE = (
    "The sample's attractions are real, but their facts are model-written and unchecked: do not travel by them. "
    "Its scores are invented and its reviews simulated."
)


def write_sample(folder: Path) -> dict[Kind, Path]:
    """Write attractions.csv, triples.csv and reviews.csv into the folder, and give them in the order of import.

    A file that is there already stays as it is: the user may have edited it.
    """
    paths: dict[Kind, Path] = {kind: folder / f"{kind}.csv" for kind in ("attractions", "triples", "reviews")}
    texts = {kind: files(__package__).joinpath(f"{kind}.csv").read_text("utf-8") for kind in list(paths)[:2]}
    reviews = simulate_reviews(list(csv.DictReader(io.StringIO(texts["attractions"]))))
    lines = [list(reviews[0]), *([str(value) for value in review.values()] for review in reviews)]
    texts["reviews"] = "".join(",".join(line) + "\n" for line in lines)
    folder.mkdir(parents=True, exist_ok=True)
    for kind, path in paths.items():
        if not path.exists():
            path.write_text(texts[kind], "utf-8")
    return paths
