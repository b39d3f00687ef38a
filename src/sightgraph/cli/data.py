"""Commands that show what the project holds."""

import json
from typing import Annotated, Any

from typer import Argument, Option

from sightgraph.cli.options import Folder, Format, Place
from sightgraph.cli.output import print_object, print_rows
from sightgraph.cli.parameters import options_of
from sightgraph.cli.terminal import note, opened
from sightgraph.core.names import counted
from sightgraph.core.requests.graph import SearchRequest


def sources(
    remove: Annotated[str | None, Option(metavar="ID|NAME", help="First delete this source's rows for good.")] = None,
    retire: Annotated[str | None, Option(metavar="ID|NAME", help="First take its rows out, until restored.")] = None,
    restore: Annotated[int | None, Option(metavar="ID", help="First bring back these retired rows.")] = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """List what has been imported, undo an import, or restore rows that a newer version dropped."""
    with opened(folder) as project:
        if remove is not None:
            note(f"Removed {project.remove_source(remove).name}.")
        if retire is not None:
            note(f"Retired {project.retire_source(retire).name}.")
        if restore is not None:
            restored = project.restore_source(restore)
            note(f"Restored {counted(restored.rows, 'row')} of {restored.name}.")
        rows = [
            {name: getattr(each, name) for name in ("id", "kind", "name", "rows", "imported", "state")}
            | {"credit": each.credit, "options": json.loads(each.options)}
            for each in project.sources()
        ]
        print_rows(
            rows,
            form,
            ("id", "kind", "name", "rows", "state", "imported", *["credit"] * any(row["credit"] for row in rows)),
        )


def history(
    undo: Annotated[int | None, Option(metavar="ID", help="First take this change back.")] = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """List the edits, hidings, merges, splits and uploads, or take one back."""
    with opened(folder) as project:
        if undo is not None:
            undone = project.undo(undo)
            note(f"Took back change {undone.id}: {undone.action} {', '.join(undone.names)}.")
        rows = [each._asdict() for each in project.history()]
        print_rows(rows, form, ("id", "time", "action", "names", "fields", "undone"))


def hide(
    place: Annotated[str | None, Argument(metavar="[PLACE]", help="An attraction's id or name.")] = None,
    undo: Annotated[bool, Option("--undo", help="Bring it back.")] = False,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Take an attraction out of every list, answer and plan, and list those that are hidden."""
    with opened(folder) as project:
        if place is not None:
            project.hide(place, hidden=not undo)
            note("These are now hidden:")
        print_rows([each.to_dict() for each in project.hidden()], form, ("id", "name", "city"))


def publish(
    columns: Annotated[
        list[str] | None, Argument(metavar="[COLUMN]", help="The heading of a catalogue's column that is no field.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Make it the owner's alone again.")] = False,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Show your own columns to visitors and use them in the graph, and list which are public."""
    with opened(folder) as project:
        if columns:
            project.publish(*columns, public=not undo)
        print_rows([each._asdict() for each in project.columns()], form, ("column", "rows", "public"))


def stats(folder: Folder = None, form: Format = "table") -> None:
    """Count the attractions, reviews, users, entities and triples."""
    with opened(folder) as project:
        print_object(project.stats(), form)


@options_of(SearchRequest, arguments=["text"])
def search(folder: Folder = None, form: Format = "table", **options: Any) -> None:
    """Find attractions by name, in spite of typos, or else by a wish."""
    with opened(folder) as project:
        rows = [each._asdict() for each in project.search(**options)]
    print_rows(rows, form, ("id", "name", "city", "match"))


def show(place: Place, folder: Folder = None, form: Format = "table") -> None:
    """Show an attraction, with the source of each value."""
    with opened(folder) as project:
        found = project.show(place)
        named = project.show_many([*filter(None, [found.part_of]), *found.parts]) if form == "table" else []
    values = found.to_dict()
    if form == "table":
        labels = {each.id: f"{each.name} (id {each.id})" for each in named}
        values["part_of"], values["parts"] = labels.get(found.part_of or ""), [labels[each] for each in found.parts]
        fields: dict[str, list[str]] = {}
        for field, source in values["sources"].items():
            fields.setdefault(source, []).append(field)
        values["sources"] = (
            list(fields) if len(fields) == 1 else {name: ", ".join(each) for name, each in fields.items()}
        )
    print_object(values, form)
