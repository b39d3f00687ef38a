"""Every error as one shape of JSON, with the field at fault."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from sightgraph.core.errors import InputError, NotFoundError, Problem, SightgraphError, StoreError

_OPTION = re.compile(r"(?<![\w'-])--([a-z]+(?:-[a-z]+)*)")
_LONGEST = 2_000


class RowProblem(BaseModel):
    source: str
    cause: str
    row: int | None
    column: str | None


class Error(BaseModel):
    error: str = Field(description="What is wrong, in a sentence.")
    field: str | None = Field(description="The parameter or key at fault, where there is one.")
    problems: list[RowProblem] = Field(description="The first faults of an uploaded file.")


class RefusalError(HTTPException):
    def __init__(
        self, status: int, message: str, field: str | None = None, problems: Sequence[Mapping[str, Any]] = ()
    ) -> None:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "2"}}
        super().__init__(status, message, headers.get(status))
        self.field, self.problems = field, problems

    def reply(self) -> Response:
        # In ASCII, since a message may quote a lone surrogate that the caller sent.
        body = {"error": self.detail[:_LONGEST], "field": self.field, "problems": self.problems}
        return Response(json.dumps(body), self.status_code, self.headers, "application/json")


def unauthorised(field: str | None = None) -> RefusalError:
    what = f"Giving {field}" if field else "This"
    return RefusalError(401, f"{what} needs the server's token, as the header Authorization: Bearer TOKEN.", field)


def invalid(errors: Sequence[Mapping[str, Any]]) -> RefusalError:
    """From Pydantic's findings. A misspelt key also leaves one missing, so it comes first."""
    first = min(errors, key=lambda each: each["type"] != "extra_forbidden")
    field = next((each[:100] for each in first["loc"][1:] if isinstance(each, str)), None)
    if first["type"] == "extra_forbidden":
        return RefusalError(422, f"There is no field {field!r}.", field)
    if field is None:
        return RefusalError(422, "The body must be a JSON object, sent with Content-Type: application/json.", "body")
    return RefusalError(422, f"{field}: {first['msg'].removeprefix('Value error, ')}.", field)


def refusal_of(error: SightgraphError, given: Mapping[str, Any], *, is_owner: bool) -> RefusalError:
    """`given` has the request's fields, among which the message's subject is sought."""
    message = in_api_words(str(error))
    if isinstance(error, StoreError):
        # Any other cause names the project's folder, and may pass.
        if "has no attractions" in message:
            return RefusalError(409, message)
        return RefusalError(503, message if is_owner else "The project cannot be read just now.")
    if isinstance(error, InputError):
        column = next((each.column for each in error.problems if each.column in given), None)
        return RefusalError(422, message, column, problems_of(error.problems))
    status = 404 if isinstance(error, NotFoundError) else 409 if type(error) is SightgraphError else 422
    wanted = (each.replace("-", "_") for each in _OPTION.findall(str(error)))
    return RefusalError(status, message, next(chain(_suspects(str(error), given), wanted), None))


def problems_of(problems: Sequence[Problem]) -> list[dict[str, Any]]:
    return [vars(each) | {"cause": in_api_words(each.cause)} for each in problems[:100]]


def in_api_words(message: str) -> str:
    """The command's options are fields here, except in a command that the message says to run."""
    prose, run, command = message.partition("sightgraph ")
    return _OPTION.sub(lambda found: found[1].replace("-", "_"), prose) + run + command


def _suspects(message: str, given: Mapping[str, Any]) -> Iterator[str]:
    words = re.findall(r"(?<![\w-])\w+", message)
    yield from (name for name in words[:1] if name in given)
    if message.startswith(("latitude", "longitude")):
        yield from given.keys() & {"near", "hotel"}
    for name, value in given.items():
        values = value if isinstance(value, list | dict) else [value]
        if any(isinstance(each, str) and repr(each[:200]) in message for each in values):
            yield name
    yield from (name for name in words if name in given)
