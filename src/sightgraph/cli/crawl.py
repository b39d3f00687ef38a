"""The command that collects attractions and reviews from a web site."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sightgraph.cli.collect import print_reports
from sightgraph.cli.options import Folder, Format
from sightgraph.cli.terminal import opened
from sightgraph.ingest.collect.site.options import CrawlOptions

_USUAL = CrawlOptions()


def site(
    url: Annotated[str, Argument(metavar="URL", help="The page or sitemap to start from.")],
    selectors: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file of selectors, for a site without schema.org markup.")
    ] = None,
    only: Annotated[str, Option(metavar="PATH", help="Follow links only to paths that start so.")] = _USUAL.only,
    delay: Annotated[
        float, Option(metavar="SECONDS", help="The pause between requests, unless robots.txt asks for more.")
    ] = _USUAL.delay,
    max_pages: Annotated[int, Option(metavar="N", help="The most pages to read.")] = _USUAL.max_pages,
    max_depth: Annotated[int, Option(metavar="N", help="The most links from the start to a page.")] = _USUAL.max_depth,
    max_megabytes: Annotated[
        float, Option(metavar="MB", help="The largest reply to read, also when unpacked.")
    ] = _USUAL.max_megabytes,
    max_wait: Annotated[
        float, Option(metavar="SECONDS", help="Stop if the site asks for a longer pause.")
    ] = _USUAL.max_wait,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The time allowed for one reply.")] = _USUAL.timeout,
    retries: Annotated[int, Option(metavar="N", help="How often to ask again for a failing page.")] = _USUAL.retries,
    allow_failed: Annotated[
        int, Option(metavar="N", help="Import even if this many pages keep failing.")
    ] = _USUAL.allow_failed,
    fresh: Annotated[bool, Option("--fresh", help="Start again, rather than go on with an unfinished crawl.")] = False,
    licence: Annotated[str | None, Option(metavar="TEXT", help="The site's licence, to keep with its rows.")] = None,
    folder: Folder = None,
    form: Format = "table",
) -> None:
    """Crawl a site for attractions and reviews. A crawl that was stopped goes on where it was."""
    with opened(folder) as project:
        reports = project.collect(
            "site",
            url,
            selectors=selectors,
            only=only,
            delay=delay,
            max_pages=max_pages,
            max_depth=max_depth,
            max_megabytes=max_megabytes,
            max_wait=max_wait,
            timeout=timeout,
            retries=retries,
            allow_failed=allow_failed,
            fresh=fresh,
            licence=licence,
        )
    print_reports(reports, form)
