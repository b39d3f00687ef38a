"""What every command checks before it runs."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from sightgraph.core.errors import ConfigError


class StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one. The parser would keep the last in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for option, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                raise ConfigError(f"{option.opts[0]} is given {count} times, and takes one value.")
        return super().parse_args(ctx, args)
