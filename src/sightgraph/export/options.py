"""What a user can tell an export, a push and a pull."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol
from urllib.parse import unquote

from sightgraph.core.checks import check_whole
from sightgraph.core.errors import ConfigError

GraphFormat = Literal["graphml", "turtle", "jsonld", "geojson", "pykeen", "recbole"]

PASSWORD_VARIABLE = "NEO4J_PASSWORD"
BASE_IRI = "urn:sightgraph:"
BATCH_SIZE = 2000

_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?:[^\x00-\x20\x7f<>\"{}|^`\\]*[/#:])?")
# The login runs to the last @, since a password that nobody encoded may hold any character.
_URI = re.compile(
    r"(?:(?P<scheme>(?:bolt|neo4j)(?:\+s|\+ssc)?)://)?(?:(?P<user>[^:/]*)(?::(?!//)(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?/?",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class ExportOptions:
    """`users` takes in users and their reviews. `base` starts the IRIs of Turtle and JSON-LD."""

    users: bool = True
    base: str = BASE_IRI

    def __post_init__(self) -> None:
        if not _IRI.fullmatch(self.base):
            raise ConfigError(f"base is {self.base!r}; use an IRI that ends in /, # or :, like https://example.org/id/")


@dataclass(frozen=True)
class Login:
    """Where a server is and how to get in. `uri` holds no secret."""

    uri: str
    user: str
    password: str | None = field(repr=False)
    database: str | None


@dataclass(frozen=True)
class ServerOptions:
    """Each falls back on the variable that Neo4j's own tools read, and then on a server on this machine."""

    uri: str | None = field(default=None, repr=False)
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    database: str | None = None

    def login(self) -> Login:
        found = _URI.fullmatch((self.uri or os.environ.get("NEO4J_URI") or "bolt://localhost").strip())
        if not found or not 0 < (port := int(found["port"] or 7687)) < 2**16:
            # It is not quoted, since a password may be somewhere in it.
            raise ConfigError("The URI is not Neo4j's. Give it as bolt://HOST:7687, or neo4j+s://HOST for TLS.")
        return Login(
            f"{found['scheme'] or 'bolt'}://{found['host']}:{port}".lower(),
            self.user or unquote(found["user"] or "") or os.environ.get("NEO4J_USERNAME") or "neo4j",
            self.password or unquote(found["password"] or "") or os.environ.get(PASSWORD_VARIABLE) or None,
            self.database or os.environ.get("NEO4J_DATABASE") or None,
        )


class Vectors(Protocol):
    """What `Project.embed` gives: a row of `vectors` for each of `ids`."""

    @property
    def ids(self) -> list[str]: ...

    @property
    def vectors(self) -> Any: ...


@dataclass(frozen=True)
class PushOptions(ServerOptions):
    """`name` tells the mirror from others in the database; `replace` takes it over from another folder."""

    name: str | None = None
    replace: bool = False
    users: bool = True
    vectors: str | os.PathLike[str] | Vectors | None = None
    label_prefix: str = ""
    batch_size: int = BATCH_SIZE

    def __post_init__(self) -> None:
        check_whole("batch_size", self.batch_size, 1, 100_000)
        if not re.fullmatch(r"(?:[A-Za-z][A-Za-z0-9_]{0,29})?", self.label_prefix):
            raise ConfigError(f"label_prefix is {self.label_prefix!r}; use a short word of ASCII letters, such as Sg.")


@dataclass(frozen=True)
class PullOptions(ServerOptions):
    """`name` chooses a mirror. `mapping`, a TOML file, may hold the five after it, which describe any other graph.

    The rest are passed on to the import.
    """

    name: str | None = None
    mapping: str | os.PathLike[str] | None = None
    attractions: str | Sequence[str] = ()
    users: str | Sequence[str] = ()
    reviews: str | Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    review_columns: Mapping[str, str] = field(default_factory=dict)
    source: str | None = None
    crs: Literal["wgs84", "gcj02", "bd09"] = "wgs84"
    rating_scale: str | None = None
    id_prefix: str = ""
    same_ids: bool = False
    skip_bad_rows: bool = False
