"""Commands that train models and use them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sightgraph.cli.options import Folder, Format
from sightgraph.cli.output import print_entry, print_object, print_recommendations, print_rows, say
from sightgraph.cli.parameters import flag, options_of
from sightgraph.cli.terminal import note, opened
from sightgraph.core.errors import ConfigError
from sightgraph.core.requests.lists import PredictRequest, RecommendRequest, RelatedRequest, WriteRequest
from sightgraph.core.requests.training import TrainRequest

if TYPE_CHECKING:
    from sightgraph.recommend.results import Recommendation


@options_of(TrainRequest)
def train(folder: Folder = None, form: Format = "table", **options: Any) -> None:
    """Train a model. auto blends every signal, as far as held-out reviews bear it out."""
    with opened(folder) as project:
        trained = project.train(**options)
    print_object(trained.report(), form)


def retrain(folder: Folder = None, form: Format = "table") -> None:
    """Train auto again, and use the new version only if it is no worse on likes that neither has seen."""
    with opened(folder) as project:
        print_object(asdict(project.retrain()), form)


def models(
    use: Annotated[str | None, Option(metavar="NAME@N", help="Put this version in use.")] = None,
    roll_back: Annotated[str | None, Option(metavar="NAME", help="Put this model's previous version in use.")] = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """List the kept versions of each model, or go back to one."""
    if use and roll_back:
        raise ConfigError("Give --use or --roll-back, not both.")
    with opened(folder) as project:
        if used := project.use_model(use) if use else project.roll_back(roll_back) if roll_back else None:
            note(f"{used.model}@{used.version} is in use.")
        rows = [each._asdict() for each in project.models()]
    if form == "table":
        rows = [row | {"in_use": "yes" * row["in_use"], "validation": row["summary"].get("validation")} for row in rows]
    print_rows(rows, form, ("model", "version", "in_use", "trained", "validation"))


@options_of(RecommendRequest, WriteRequest)
def recommend(
    more: Annotated[list[str] | None, Argument(metavar="[PLACE...]", help="More places after --like.")] = None,
    everyone: Annotated[bool, Option("--all", help="Every user who has reviews or events.")] = False,
    folder: Folder = None,
    form: Format = "table",
    **options: Any,
) -> None:
    """Recommend attractions, with reasons, to a user, a newcomer, a group, many users or anyone."""
    _check_audience(set(options) | ({"all"} if everyone else set()), more)
    if more:
        options["like"] += more
    with opened(folder) as project:
        if "out" in options:
            print_object(asdict(project.write_recommendations(**options)), form)
            return
        if everyone and not project.stats()["users"]:
            note("The project has no users. Name what a newcomer likes with --like, or import reviews.")
        is_batch = everyone or "users" in options
        lines = project.recommend_many(reasons=form != "csv", **options) if is_batch else project.recommend(**options)
        if not lines:
            note("There is no place left to recommend.")
        print_recommendations(lines, form)


def _check_audience(given: set[str], more: list[str] | None) -> None:
    """One command serves three operations, so it refuses the options of one beside those of another."""
    is_batch = bool(given & {"users", "all"})
    if (
        {"users", "all"} <= given
        or (is_batch and given & {"user", "like", "group", "members"})
        or (more and "like" not in given)
    ):
        raise ConfigError("Give one of --user ID, --users FILE, --all or --like PLACE...")
    if "out" in given and not is_batch:
        raise ConfigError("--out is for the lists of --users FILE or --all.")
    if "out" not in given and given & {"scheduler", "reasons", "part_users"}:
        raise ConfigError("--scheduler, --reasons and --part-users need --out DIR|URL.")
    for name in sorted(given & {"dislike", "tastes", "list"}) if is_batch else ():
        raise ConfigError(f"{flag(name)} is for one list, not for --users or --all.")


@options_of(RelatedRequest, arguments=["place"])
def related(folder: Folder = None, form: Format = "table", **options: Any) -> None:
    """List attractions of the same area, period, score and category."""
    with opened(folder) as project:
        lines = project.related(**options)
    if not lines:
        note("The graph links no such attraction to it.")
    if form == "table":
        print_groups(lines, RelatedRequest(**options).language)
    else:
        print_recommendations(lines, form)


def print_groups(lines: Sequence["Recommendation"], language: str) -> None:
    from sightgraph.recommend.explain.wording import group_heading

    for group in dict.fromkeys(line.group or "" for line in lines):
        say(group_heading(group, language))
        for line in lines:
            if line.group == group:
                print_entry("  -", line, 1)


@options_of(PredictRequest, arguments=["pairs"])
def predict(folder: Folder = None, form: Format = "table", **options: Any) -> None:
    """Predict the rating, from 1 to 5, for each user and attraction of a file."""
    with opened(folder) as project:
        rows = [prediction.to_dict() for prediction in project.predict(**options)]
    print_rows(rows, form, ("user", "attraction", "rating"))
