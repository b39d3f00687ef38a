"""The command that tests the models on the project's own reviews."""

from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from sightgraph.cli.options import Count, Folder, Format, Scheduler, Seed
from sightgraph.cli.output import print_object, print_rows, say
from sightgraph.cli.terminal import note, opened

if TYPE_CHECKING:
    from sightgraph.recommend.evaluate.results import Evaluation

_WIDTH = 100


def evaluate(
    models: Annotated[
        list[str] | None, Option("--model", metavar="NAME", help="A model to test; may be repeated. Else all built in.")
    ] = None,
    k: Count = 10,
    split: Annotated[
        Literal["auto", "time", "random"], Option(help="What to hold out; auto is by time where that is possible.")
    ] = "auto",
    max_users: Annotated[int, Option(metavar="N", help="Test a sample of at most so many users.")] = 2000,
    seed: Seed = 0,
    tune: Annotated[
        float | None, Option(metavar="SECONDS", help="Search the settings of auto, or of --model, for so long.")
    ] = None,
    trials: Annotated[
        int | None, Option(metavar="N", help="Search them for so many trials; unlike --tune, this repeats exactly.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Also write a page with plots.")] = None,
    scheduler: Scheduler = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Test the models against tuned baselines on held-out reviews. Stored models are left as they are."""
    with opened(folder) as project:
        evaluation = project.evaluate(
            models=models or (),
            k=k,
            split=split,
            max_users=max_users,
            seed=seed,
            tune=tune,
            trials=trials,
            report=report,
            scheduler=scheduler,
        )
    if form == "json":
        print_object(evaluation.to_dict(), form)
    elif form == "csv":
        print_rows(evaluation.to_rows(), form, ())
        for line in evaluation.lists.method, evaluation.verdicts["lists"], *(t.command for t in evaluation.tunings):
            note(line)
    else:
        _print_tables(evaluation)
    if report:
        note(f"Wrote {report}.")


def _print_tables(evaluation: "Evaluation") -> None:
    from sightgraph.recommend.evaluate.tables import TITLES, tables

    for table in tables(evaluation).values():
        _say_wrapped(f"{table.title.upper()}. {table.note}")
        print_rows(table.rows, "table", list(table.rows[0]))
        for line in *table.commands, "":
            say(line)
    say("VERDICT")
    for key, verdict in evaluation.verdicts.items():
        _say_wrapped(f"{TITLES[key]}: {verdict}", "  ")


def _say_wrapped(text: str, indent: str = "") -> None:
    for line in wrap(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False):
        say(line)
