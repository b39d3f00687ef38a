"""Commands that back a project up, restore it and verify it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from sightgraph.cli.options import Folder, Format
from sightgraph.cli.output import print_object, print_rows, say
from sightgraph.cli.terminal import note, opened


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="The zip file to make. It must not exist.")],
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Write the project's data and models to one file, also while it is being served."""
    with opened(folder) as project:
        project.backup(file)
    print_object({"file": str(file), "bytes": file.expanduser().stat().st_size}, form)


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A file that backup made.")],
    replace: Annotated[bool, Option("--replace", help="Lose what the project holds now.")] = False,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Put a backup in the project's place, also while it is being served, and count what it holds."""
    with opened(folder) as project:
        project.restore(file, replace=replace)
        print_object(project.stats(), form)


def check(folder: Folder = None, form: Format = "table") -> None:
    """Verify the database, the graph and every model, and say how to mend each fault. Exits 1 if there is one."""
    with opened(folder) as project:
        findings = project.check()
    if form != "table":
        print_rows(list(map(asdict, findings)), form, ("file", "fault", "fix"))
    else:
        say("\n".join(f"{each.file}: {each.fault}. {each.fix}" for each in findings) or "No fault was found.")
    if findings:
        note("Error: the project is damaged.")
        raise Exit(1)
