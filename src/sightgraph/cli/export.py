"""The command that takes data out."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from typer import Argument, Option

from sightgraph.cli.options import Folder, Format, FormatName
from sightgraph.cli.output import print_json_list, print_rows
from sightgraph.cli.parameters import options_of
from sightgraph.cli.terminal import note, opened
from sightgraph.core.errors import ConfigError
from sightgraph.core.records import Kind
from sightgraph.core.requests.exports import ExportRequest, GraphFormat
from sightgraph.export.files import replacing

_TABLE_COLUMNS = {
    "attractions": ("id", "name", "city", "category", "price", "currency", "rating"),
    "reviews": ("user", "attraction", "rating", "time", "comment"),
    "events": ("user", "attraction", "event", "time", "list"),
    "triples": ("head", "relation", "tail"),
}
_BY_SUFFIX: dict[str, FormatName] = {".csv": "csv", ".json": "json"}
_GRAPH_SUFFIXES = {
    "graphml": (".graphml", ".xml"),
    "turtle": (".ttl", ".turtle"),
    "jsonld": (".jsonld", ".json"),
    "geojson": (".geojson", ".json"),
    "pykeen": (".tsv", ".pykeen"),
}


@options_of(ExportRequest, without=["form", "out"])
def export(
    what: Annotated[
        Literal[Kind, GraphFormat], Argument(metavar="KIND", help="A kind of record, or a format for the graph.")
    ],
    out: Annotated[Path | None, Option(metavar="PATH", help="Write to this file; for recbole, a folder.")] = None,
    folder: Folder = None,
    form: Format = "table",
    **options: Any,
) -> None:
    """Print every attraction, review, event or triple, or the graph in another tool's format."""
    if out is not None and what != "recbole":
        _check_ending(what, out, form)
    with opened(folder) as project:
        for credit in dict.fromkeys(each.credit for each in project.sources() if each.credit and not each.retired):
            note(f"Holds data from {credit}.")
        if what not in _TABLE_COLUMNS:
            project.export_as(cast("GraphFormat", what), out or sys.stdout, **options)
            return
        if "users" in options:
            raise ConfigError(f"--no-users is for the formats of the graph, such as graphml, not for {what}.")
        if out is not None and form == "table":
            form = _BY_SUFFIX.get(out.suffix.lower(), form)
        with ExitStack() as stack:
            if out is not None:
                stack.enter_context(redirect_stdout(stack.enter_context(replacing(out, project.path))))
            if form == "json":
                print_json_list(project.export_json(cast("Kind", what)))
            else:
                print_rows([each.to_dict() for each in project.export(cast("Kind", what))], form, _TABLE_COLUMNS[what])


def _check_ending(what: str, out: Path, form: FormatName) -> None:
    """A name must not promise what the file is not. Plain text, or no ending, promises nothing."""
    suffix, known = out.suffix.lower(), (*_GRAPH_SUFFIXES.get(what, _BY_SUFFIX), ".txt")
    if suffix and suffix not in known:
        raise ConfigError(f"{what} cannot be written as {suffix}. End the name in {', '.join(known[:-1])} or .txt.")
    if what in _TABLE_COLUMNS and form not in ("table", _BY_SUFFIX.get(suffix, form)):
        raise ConfigError(f"--format {form} does not fit a name that ends in {suffix}. End it in .{form}.")
