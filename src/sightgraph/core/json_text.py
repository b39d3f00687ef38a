"""Values as JSON, several times as fast as the standard library writes it."""

import pydantic_core


def to_json(value: object) -> str:
    return pydantic_core.to_json(value).decode()
