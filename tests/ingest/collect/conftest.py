import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest


@pytest.fixture(autouse=True)
def _no_public_service(monkeypatch):
    """A test that forgets its endpoint is refused before it asks anything."""
    for source in "WIKIDATA", "OSM", "WIKIVOYAGE":
        monkeypatch.setenv(f"SIGHTGRAPH_{source}_ENDPOINT", "none")
    monkeypatch.delenv("SIGHTGRAPH_CONTACT", raising=False)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service = self.server.service
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(form or urlsplit(self.path).query))
        service.asked.append(SimpleNamespace(path=urlsplit(self.path).path, fields=fields, headers=self.headers))
        reply = service.faults.pop(len(service.asked), None) or service.answer(fields)
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    """Starts a loopback server. `answer(fields)` gives a body or (status, headers, body).

    `faults` maps a request's number, from 1, to a reply in place of that. `asked` lists the requests.
    """
    servers = []

    def service(answer, tls=None):
        server = HTTPServer(("127.0.0.1", 0), _Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/api"
        options = ("--endpoint", url, "--delay", "0")
        server.service = SimpleNamespace(url=url, options=options, answer=answer, faults={}, asked=[])
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server.service

    yield service
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def collected(cli):
    """Collects from a server, and gives the project's attractions by name."""

    def collected(source, server, *arguments):
        outcome = cli("collect", source, *arguments, *server.options)
        assert outcome.code == 0, outcome.err
        return {row["name"]: row for row in json.loads(cli("export", "attractions", "--format", "json").out)}

    return collected
