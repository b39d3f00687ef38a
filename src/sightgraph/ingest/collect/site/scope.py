"""Which URLs belong to a site, and one spelling for each."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from w3lib.url import safe_url_string

from sightgraph.core.errors import ConfigError

_PORTS = {"http": 80, "https": 443}
_LONGEST_URL = 2000
# These give one page many addresses, and a place another id at each crawl.
_TRACKING = re.compile(r"(?i)(?:utm_\w+|fbclid|gclid|spm|phpsessid|jsessionid)=")
_SESSION = re.compile(r"(?i);jsessionid=[^/]*")


def absolute(base: str, link: str, encoding: str = "utf-8") -> str | None:
    """A link as an escaped http or https URL, or None. As in a browser, its query is in the page's encoding."""
    try:
        url = safe_url_string(urljoin(base, link.strip()), encoding)
        parts = urlsplit(url)
        is_web = parts.scheme in _PORTS and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        return None
    return url if is_web and len(url) <= _LONGEST_URL else None


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(f':{_PORTS[parts.scheme]}')}"


def path_of(url: str) -> str:
    """The path and query, which name a page within its site."""
    parts = urlsplit(url)
    query = "&".join(each for each in parts.query.split("&") if each and not _TRACKING.match(each))
    return (_SESSION.sub("", parts.path) or "/") + (f"?{query}" if query else "")


@dataclass(frozen=True)
class Site:
    """A host and port, with or without `www.`, by http or https."""

    start: str

    @classmethod
    def at(cls, url: str) -> "Site":
        start = absolute("", url if "://" in url else f"https://{url}")
        if not start or not re.fullmatch(r"[\w.:-]+", urlsplit(start).hostname or ""):
            raise ConfigError("Give the site as an http or https URL without a login, such as https://example.org/.")
        return cls(origin_of(start) + path_of(start))

    @property
    def name(self) -> str:
        return _name(self.start)

    def path(self, url: str | None) -> str | None:
        """None for a URL elsewhere."""
        return path_of(url) if url and _name(url) == self.name else None

    def may_redirect(self, url: str, target: str) -> bool:
        """Not off the site, nor from https to http."""
        return self.path(target) is not None and not (url.startswith("https:") and target.startswith("http:"))


def _name(url: str) -> str:
    return origin_of(url).partition("://")[2].removeprefix("www.")
