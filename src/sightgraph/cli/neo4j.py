"""The commands that talk to Neo4j."""

import sys
from dataclasses import asdict
from getpass import getpass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from sightgraph.cli.options import Folder, Format, assignments
from sightgraph.cli.output import print_object, print_rows
from sightgraph.cli.terminal import opened
from sightgraph.export.options import BATCH_SIZE, ServerOptions

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Mirror the graph in Neo4j, or import one from there.\n\nThe password is $NEO4J_PASSWORD, or is asked for.",
)

Uri = Annotated[str | None, Argument(metavar="URI", help="Else $NEO4J_URI, else bolt://localhost:7687.")]
User = Annotated[str | None, Option(metavar="NAME", help="Else $NEO4J_USERNAME, else neo4j.")]
Database = Annotated[str | None, Option(metavar="NAME", help="Else $NEO4J_DATABASE, else the server's default.")]
Texts = list[str] | None


@app.command()
def push(
    uri: Uri = None,
    user: User = None,
    database: Database = None,
    name: Annotated[str | None, Option(metavar="TEXT", help="The mirror's name; else the project folder's.")] = None,
    replace: Annotated[bool, Option("--replace", help="Take over a mirror that another folder pushed.")] = False,
    no_users: Annotated[bool, Option("--no-users", help="Leave out users and their reviews.")] = False,
    vectors: Annotated[
        str | None, Option(metavar="MODEL|FILE", help="kg-cf, transe-cf, node2vec, or an .npz file from embed.")
    ] = None,
    label_prefix: Annotated[str, Option(metavar="TEXT", help="Put this before each label.")] = "",
    batch_size: Annotated[int, Option(metavar="N", help="Nodes or relationships in one transaction.")] = BATCH_SIZE,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Bring the graph's mirror up to date. Nothing else in the database is touched."""
    server = _server(uri, user, database)
    with opened(folder) as project:
        report = project.push_neo4j(
            **server,
            name=name,
            replace=replace,
            users=not no_users,
            vectors=vectors,
            label_prefix=label_prefix,
            batch_size=batch_size,
        )
    print_object(asdict(report), form)


@app.command()
def pull(
    uri: Uri = None,
    user: User = None,
    database: Database = None,
    name: Annotated[str | None, Option(metavar="TEXT", help="The mirror to read, if there are several.")] = None,
    mapping: Annotated[Path | None, Option(metavar="FILE", help="A TOML file of the next five options.")] = None,
    attractions: Annotated[Texts, Option(metavar="LABEL", help="The nodes that are attractions.")] = None,
    users: Annotated[Texts, Option(metavar="LABEL", help="The nodes that are users.")] = None,
    reviews: Annotated[Texts, Option(metavar="TYPE", help="The relationships that are reviews or visits.")] = None,
    column: Annotated[
        Texts, Option(metavar="FIELD=NAME", help="Read a field from this property, label or relationship type.")
    ] = None,
    review_column: Annotated[Texts, Option(metavar="FIELD=NAME", help="Likewise, from a review's property.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="Know this pull by a name, not by its server.")] = None,
    crs: Annotated[Literal["wgs84", "gcj02", "bd09"], Option(help="The system of the coordinates.")] = "wgs84",
    rating_scale: Annotated[str | None, Option(metavar="LOW-HIGH", help="The scale of ratings; else 1-5.")] = None,
    id_prefix: Annotated[str, Option(metavar="TEXT", help="Put this before each attraction's id.")] = "",
    same_ids: Annotated[bool, Option("--same-ids", help="A known id is the same place, whatever its name.")] = False,
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="Import the good rows; list the rest.")] = False,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Import attractions, reviews and triples from a graph. A second pull replaces the first."""
    server = _server(uri, user, database)
    with opened(folder) as project:
        reports = project.pull_neo4j(
            **server,
            name=name,
            mapping=mapping,
            attractions=attractions or (),
            users=users or (),
            reviews=reviews or (),
            columns=assignments("--column", column),
            review_columns=assignments("--review-column", review_column),
            source=source,
            crs=crs,
            rating_scale=rating_scale,
            id_prefix=id_prefix,
            same_ids=same_ids,
            skip_bad_rows=skip_bad_rows,
        )
    columns = "kind", "rows", "outcome", "source"
    print_rows([{each: getattr(report, each) for each in columns} for report in reports], form, columns)


def _server(uri: str | None, user: str | None, database: str | None) -> dict[str, Any]:
    """No option takes the password, since the shell's history and the list of processes would show it."""
    login = ServerOptions(uri, user, None, database).login()
    asked = login.password is None and sys.stdin.isatty()
    return asdict(login) | ({"password": getpass(f"Password of {login.user} at {login.uri}: ")} if asked else {})
