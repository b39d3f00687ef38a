import asyncio
import http.client
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from sightgraph.ingest.collect.site.child import Crawl
from sightgraph.ingest.collect.site.fetching import Reply
from sightgraph.ingest.collect.site.options import CrawlOptions
from sightgraph.ingest.collect.site.scope import Site, path_of


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.times.append(time.monotonic())
        page = self.server.pages.get(self.path, (404, {}, ""))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        if callable(page):
            page = page(self)
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = "Content-Length" in headers

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """A page is its text, or (status, headers, body), or a function that gives one, or a list of these in turn."""

    def __init__(self, pages, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.asked, self.times = pages, [], []
        self.name = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.name}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def handle_error(self, request, address):
        """Crawlers hang up, and get killed."""


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def serve():
    servers = []

    def serve(pages, tls=None):
        servers.append(Server(pages, tls))
        threading.Thread(target=servers[-1].serve_forever, args=(0.005,), daemon=True).start()
        return servers[-1]

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def page():
    def page(*nodes, links=(), head="", language="en"):
        blocks = "".join(f'<script type="application/ld+json">{json.dumps(node)}</script>' for node in nodes)
        anchors = "".join(f'<a href="{link}">more</a>' for link in links)
        return f'<html lang="{language}"><head>{head}{blocks}</head><body>{anchors}</body></html>'

    return page


@pytest.fixture
def sight(page):
    return lambda name, *links, **values: page({"@type": "TouristAttraction", "name": name} | values, links=links)


async def download(url):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", path_of(url))
    response = connection.getresponse()
    headers = {name.lower(): value for name, value in response.getheaders()}
    reply = Reply(url, response.status, headers, response.read(), "content-length" not in headers)
    connection.close()
    return reply


@pytest.fixture
def walk(project):
    """All of a crawl but Scrapy and its process, which take seconds to start; test_process.py has those."""

    def walk(server, start="/", selectors=None, folder=project.path, **options):
        events = []
        settings = CrawlOptions(**{"delay": 0, "retries": 0} | options)
        job = Crawl(folder, Site.at(server.url + start), settings, selectors, lambda *event: events.append(event))
        asyncio.run(job.run(download))
        attractions, reviews, is_whole, _ = dict(events).get("rows", ([], [], False, []))
        return SimpleNamespace(
            attractions=attractions,
            reviews=reviews,
            is_whole=is_whole,
            names=sorted(row["name"] for row in attractions),
            notes="\n".join(value for event, value in events if event == "note"),
            error=dict(events).get("error"),
        )

    return walk
