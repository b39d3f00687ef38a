"""The options of a crawl."""

import os
from dataclasses import dataclass

from sightgraph.core.checks import check_choice, check_number, check_whole
from sightgraph.core.errors import ConfigError


@dataclass(frozen=True)
class CrawlOptions:
    """Times are in seconds. `only` is the start of the paths to which links and sitemaps may lead."""

    selectors: str | os.PathLike[str] | None = None
    only: str = "/"
    delay: float = 1.0
    max_pages: int = 10_000
    max_depth: int = 50
    max_megabytes: float = 50.0  # The most that the sitemap protocol allows.
    max_wait: float = 300.0
    timeout: float = 60.0
    retries: int = 3
    allow_failed: int = 0
    fresh: bool = False
    licence: str | None = None

    def __post_init__(self) -> None:
        check_number("delay", self.delay, 0, 3600)
        check_whole("max_pages", self.max_pages, 1, 10_000_000)
        check_whole("max_depth", self.max_depth, 0, 10_000_000)
        check_number("max_megabytes", self.max_megabytes, 0.001, 1000)
        check_number("max_wait", self.max_wait, 0, 86_400)
        check_number("timeout", self.timeout, 0.1, 3600)
        check_whole("retries", self.retries, 0, 10)
        check_whole("allow_failed", self.allow_failed, 0, 10_000_000)
        check_choice("fresh", self.fresh, True, False)
        if not isinstance(self.only, str) or not self.only.startswith("/"):
            raise ConfigError(f"only is {self.only!r}; use the start of a path, such as /sights/.")
        if not isinstance(self.selectors, str | os.PathLike | None):
            raise ConfigError(f"selectors is {self.selectors!r}; use the path of a TOML file.")
        if not isinstance(self.licence, str | None):
            raise ConfigError(f"licence is {self.licence!r}; use text, such as CC BY 4.0.")

    @property
    def max_bytes(self) -> int:
        return round(self.max_megabytes * 1_000_000)
