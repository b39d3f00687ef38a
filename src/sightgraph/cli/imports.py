"""The command that puts data in."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from sightgraph.cli.options import Folder, Format, FormatName, assignments
from sightgraph.cli.output import print_object, print_rows, say
from sightgraph.cli.terminal import note, opened
from sightgraph.core.names import counted
from sightgraph.core.records import Kind

if TYPE_CHECKING:
    from sightgraph.ingest.importer import ImportReport

KindArgument = Annotated[Kind, Argument(metavar="KIND", help="The kind of record.")]
Assignments = list[str] | None

_MOST_LISTED, _LONGEST_VALUE = 10, 80
# What happened, and what would in a dry run.
_OUTCOMES = {
    "added": ("imported {}", "would import {}"),
    "replaced": ("imported {}, in place of its last version", "would import {}, in place of its last version"),
    "unchanged": ("imported before; nothing changed", "imported before; nothing would change"),
}


def import_(
    kind: KindArgument,
    files: Annotated[
        list[Path], Argument(metavar="FILE", help="CSV, Excel, JSON, GeoJSON or Parquet.", readable=False)
    ],
    column: Annotated[
        Assignments,
        Option(
            metavar="FIELD=HEADER", help="Read a field from the column of this heading or number; FIELD= from none."
        ),
    ] = None,
    values: Annotated[
        Assignments,
        Option(
            "--set",
            metavar="FIELD=VALUE",
            help="The value of a field wherever a row lacks it; {file} is the file's name.",
        ),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the mapping and the first rows; store nothing.")] = False,
    no_header: Annotated[bool, Option("--no-header", help="The first row is data; columns go by number.")] = False,
    crs: Annotated[
        Literal["wgs84", "gcj02", "bd09"] | None, Option(help="The system of the coordinates; else detected.")
    ] = None,
    point_order: Annotated[
        Literal["lat-lon", "lon-lat"] | None, Option(help="How to read two coordinates in one cell.")
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The text encoding; else detected.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    rating_scale: Annotated[str | None, Option(metavar="LOW-HIGH", help="The file's scale; else 1-5.")] = None,
    date_order: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, Option(help="How to read 03/04/2024.")
    ] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark of prices.")] = None,
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="Import the good rows; list the rest.")] = False,
    source: Annotated[str | None, Option(metavar="NAME", help="Know this file by a name, not by its path.")] = None,
    mode: Annotated[
        Literal["replace", "append"] | None,
        Option(help="What becomes of the rows that this file gave before."),
    ] = None,
    id_prefix: Annotated[str, Option(metavar="TEXT", help="Put this before each attraction's id.")] = "",
    same_ids: Annotated[
        bool, Option("--same-ids", help="A known id is the same place, whatever its name or city.")
    ] = False,
    user_prefix: Annotated[str, Option(metavar="TEXT", help="Put this before each user's id.")] = "",
    same_users: Annotated[
        bool, Option("--same-users", help="A known user's id is the same person, whatever the catalogue.")
    ] = False,
    publish: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Show this column to visitors, and use it in the graph.")
    ] = None,
    publish_all: Annotated[bool, Option("--publish-all", help="Do so with every column of these files.")] = False,
    licence: Annotated[str | None, Option(metavar="TEXT", help="The data's licence, which exports carry.")] = None,
    attribution: Annotated[str | None, Option(metavar="TEXT", help="Whom to credit, which exports carry.")] = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Import files, all or nothing. Importing a file again changes nothing."""
    with opened(folder) as project:
        reports = getattr(project, f"import_{kind}")(
            *files,
            columns=assignments("--column", column),
            values=assignments("--set", values),
            dry_run=dry_run,
            no_header=no_header,
            crs=crs,
            point_order=point_order,
            encoding=encoding,
            sheet=sheet,
            rating_scale=rating_scale,
            date_order=date_order,
            decimal=decimal,
            skip_bad_rows=skip_bad_rows,
            source=source,
            mode=mode,
            id_prefix=id_prefix,
            same_ids=same_ids,
            user_prefix=user_prefix,
            same_users=same_users,
            publish=publish or (),
            publish_all=publish_all,
            licence=licence,
            attribution=attribution,
        )
    if form != "table":
        print_rows([_as_row(report, form, dry_run) for report in reports], form, [])
        return
    if dry_run:
        _print_previews(reports)
    by_outcome: dict[str, list[ImportReport]] = {}
    for report in reports:
        by_outcome.setdefault(report.outcome, []).append(report)
    for outcome, alike in by_outcome.items():
        for group in [alike] if len(alike) > _MOST_LISTED else [[report] for report in alike]:
            sources = group[0].source if len(group) == 1 else counted(len(group), "file")
            rows = counted(sum(report.rows for report in group), kind.removesuffix("s"))
            note(f"{sources}: {_OUTCOMES[outcome][dry_run].format(rows)}.")
    if dry_run:
        note("This was a dry run: nothing was stored.")


def _as_row(report: "ImportReport", form: FormatName, dry_run: bool) -> dict[str, object]:
    row = vars(report) | {"mapping": dict(report.mapping), "skipped": list(map(str, report.skipped))}
    del row["preview"]
    if dry_run:
        preview = [record.to_dict() for record in report.preview]
        row["preview"] = preview if form == "json" else json.dumps(preview, ensure_ascii=False)
    return row


def _print_previews(reports: Sequence["ImportReport"]) -> None:
    """The mapping and the first rows, of the first file of each mapping."""
    firsts = {tuple(report.mapping.items()): report for report in reversed(reports)}
    for report in reversed(firsts.values()):
        say(report.source)
        print_rows(
            [{"field": field, "from": origin} for field, origin in report.mapping.items()], "table", ["field", "from"]
        )
        for record in report.preview:
            say()
            print_object({name: _shortened(value) for name, value in record.to_dict().items()}, "table")
        say()


def _shortened(value: object) -> object:
    if isinstance(value, dict):
        return {name: _shortened(each) for name, each in value.items()}
    return value[:_LONGEST_VALUE] + "…" if isinstance(value, str) and len(value) > _LONGEST_VALUE else value
