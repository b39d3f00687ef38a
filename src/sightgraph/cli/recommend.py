"""Commands that train models and use them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sightgraph.cli import options
from sightgraph.cli.options import Count, Folder, Format, Language, Model, Place, Seed, Settings, typed_settings
from sightgraph.cli.output import print_entry, print_object, print_recommendations, print_rows, say
from sightgraph.cli.terminal import note, opened
from sightgraph.core.errors import ConfigError

if TYPE_CHECKING:
    from sightgraph.recommend.results import Recommendation


def train(
    model: Model = "auto",
    seed: Seed = 0,
    settings: Settings = None,
    scheduler: options.Scheduler = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Train a model. auto blends every signal, as far as held-out reviews bear it out."""
    typed = typed_settings(settings, "model", "seed", "scheduler")
    with opened(folder) as project:
        trained = project.train(model, seed=seed, scheduler=scheduler, **typed)
    print_object({"model": trained.name, "seed": trained.seed, "settings": trained.settings} | trained.summary, form)


def recommend(
    more: Annotated[list[str] | None, Argument(metavar="[PLACE...]", help="More places after --like.")] = None,
    user: Annotated[str | None, Option(metavar="ID", help="A user who has reviews.")] = None,
    users: Annotated[Path | None, Option(metavar="FILE", help="A file with the column user.")] = None,
    everyone: Annotated[bool, Option("--all", help="Every user who has reviews.")] = False,
    like: Annotated[list[str] | None, Option(metavar="PLACE...", help="Places that a newcomer likes.")] = None,
    dislike: Annotated[
        list[str] | None, Option(metavar="PLACE", help="A place that a newcomer dislikes. Repeat it for several.")
    ] = None,
    taste: Annotated[
        list[str] | None, Option(metavar="WORDS", help='Put such places first: "temples, Tang dynasty".')
    ] = None,
    k: Count = 10,
    variety: Annotated[float, Option(metavar="0..1", help="Trade accuracy for more kinds of place.")] = 0,
    model: Model = "auto",
    candidates: Annotated[Path | None, Option(metavar="FILE", help="Only the attractions in its column id.")] = None,
    city: options.City = None,
    area: options.Area = None,
    category: options.Category = None,
    max_price: options.MaxPrice = None,
    currency: options.Currency = None,
    near: options.Near = None,
    within_km: options.WithinKm = None,
    open_at: options.OpenAt = None,
    language: Language = "en",
    out: Annotated[
        str | None, Option(metavar="DIR|URL", help="Write the lists of --users or --all there, as a Parquet file.")
    ] = None,
    reasons: Annotated[bool, Option("--reasons", help="With --out: add the reasons, which is slow.")] = False,
    part_users: Annotated[
        int | None, Option(metavar="N", help="With --out: the users in each task; else 2000.")
    ] = None,
    scheduler: options.Scheduler = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Recommend attractions, with reasons, to a user, many users or a newcomer."""
    is_batch = everyone or users is not None
    if (user is not None) + (users is not None) + everyone + bool(like) > 1 or (more and not like):
        raise ConfigError("Give one of --user ID, --users FILE, --all or --like PLACE...")
    if out is not None and not is_batch:
        raise ConfigError("--out is for the lists of --users FILE or --all.")
    if out is None and (reasons or part_users is not None or scheduler is not None):
        raise ConfigError("--scheduler, --reasons and --part-users need --out DIR|URL.")
    if dislike and (user is not None or is_batch):
        raise ConfigError("--dislike is for a newcomer. A user's dislikes are their low ratings.")
    if taste and is_batch:
        raise ConfigError("--taste is for one person, not for --users or --all.")
    shared: dict[str, Any] = {
        **{"k": k, "model": model, "candidates": candidates, "variety": variety, "language": language},
        **{"city": city, "category": category, "max_price": max_price, "currency": currency},
        **{"near": near, "within_km": within_km, "area": area, "open_at": open_at},
    }
    with opened(folder) as project:
        if out is not None:
            shared |= {} if part_users is None else {"part_users": part_users}
            written = project.write_recommendations(out, users, reasons=reasons, scheduler=scheduler, **shared)
            print_object(asdict(written), form)
            return
        lines: Iterable[Recommendation]
        if is_batch:
            lines = project.recommend_many(users, reasons=form != "csv", **shared)
        elif user is not None or like or dislike or taste:
            likes = [*(like or ()), *(more or ())]
            lines = project.recommend(user, like=likes, dislike=dislike or (), tastes=taste or (), **shared)
        else:
            raise ConfigError(
                "Say whom the list is for: --user ID, --users FILE, --all, --like PLACE... or --taste WORDS"
            )
        if not lines:
            note("There is no place left to recommend.")
        print_recommendations(lines, form)


def related(
    place: Place,
    k: Count = 12,
    city: options.City = None,
    area: options.Area = None,
    category: options.Category = None,
    max_price: options.MaxPrice = None,
    currency: options.Currency = None,
    near: options.Near = None,
    within_km: options.WithinKm = None,
    open_at: options.OpenAt = None,
    language: Language = "en",
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """List attractions of the same area, period, score and category."""
    with opened(folder) as project:
        lines = project.related(
            place,
            k=k,
            language=language,
            city=city,
            area=area,
            category=category,
            max_price=max_price,
            currency=currency,
            near=near,
            within_km=within_km,
            open_at=open_at,
        )
    if not lines:
        note("The graph links no such attraction to it.")
    if form == "table":
        print_groups(lines, language)
    else:
        print_recommendations(lines, form)


def print_groups(lines: Sequence["Recommendation"], language: str) -> None:
    from sightgraph.recommend.explain.wording import group_heading
    from sightgraph.recommend.related import GROUPS

    for group in GROUPS:
        if members := [line for line in lines if line.group == group]:
            say(group_heading(group, language))
            for line in members:
                print_entry("  -", line, 1)


def predict(
    file: Annotated[Path, Argument(metavar="FILE", help="A file with the columns user and attraction.")],
    model: Model = "auto",
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Predict the rating, from 1 to 5, for each user and attraction of a file."""
    with opened(folder) as project:
        rows = [prediction.to_dict() for prediction in project.predict(file, model=model)]
    print_rows(rows, form, ("user", "attraction", "rating"))
