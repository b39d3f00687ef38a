"""An evaluation as one HTML page that needs no other file, no script and no network."""

import os
import shutil
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from sightgraph.recommend.evaluate.plots import plots
from sightgraph.recommend.evaluate.results import Evaluation
from sightgraph.recommend.evaluate.tables import TITLES, tables
from sightgraph.store.drafts import draft_folder, publish


def write_report(evaluation: Evaluation, title: str, path: str | os.PathLike[str]) -> None:
    loader = PackageLoader("sightgraph.recommend.evaluate", ".")
    template = Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template("report.html")
    page = template.render(
        title=title, evaluation=evaluation, titles=TITLES, tables=tables(evaluation), plots=plots(evaluation)
    )
    target = Path(path).resolve()
    with draft_folder(target.parent, "report") as folder:
        # A folder's name may hold bytes that are no text.
        (draft := folder / "page").write_text(page, encoding="utf-8", errors="replace")
        if target.exists():
            shutil.copymode(target, draft)
        publish(draft, target)
