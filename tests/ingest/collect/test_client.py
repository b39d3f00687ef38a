import gzip
import shutil
import ssl
import subprocess
from email.utils import formatdate

import pytest

from sightgraph.core.errors import CollectError, ConfigError
from sightgraph.ingest.collect import client as http
from sightgraph.ingest.collect.cache import ReplyCache

GOOD = {"rows": [1, 2]}
TRACE = b'{"rows": [1,SPARQL-QUERY: queryStr=SELECT\njava.util.concurrent.TimeoutException\n\tat java.util'


class Time:
    def __init__(self):
        self.now, self.sleeps = 1_800_000_000, []

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.now += seconds


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def server(service):
    return service(lambda _: GOOD)


@pytest.fixture
def ask(server, time, tmp_path):
    """One run of a client, with a request for each query."""

    def ask(*queries, url=server.url, delay=0, refresh=False):
        clock = http.Clock(lambda: time.now, time.sleep)
        cache = ReplyCache(tmp_path / "replies", clock.now, refresh=refresh)
        client = http.Client(url, "me@example.org", delay, cache, clock)
        try:
            return [client.ask("POST", {"q": query}, lambda reply: reply["rows"]) for query in queries or "a"]
        finally:
            client.close()

    return ask


def test_requests_name_product_and_contact_and_keep_their_distance(ask, server, time):
    assert ask("a", "b", "c", delay=2) == [[1, 2]] * 3
    assert time.sleeps == [2, 2]
    agent = server.asked[0].headers["User-Agent"]
    assert agent.startswith("sightgraph/")
    assert agent.endswith(" (me@example.org)")


@pytest.mark.parametrize(
    ("status", "header", "wait"),
    [(429, "7", 7), (503, formatdate(1_800_000_090, usegmt=True), 90), (429, "", 60), (504, "soon", 15)],
)
def test_a_busy_service_is_asked_again_when_it_says(ask, server, time, status, header, wait):
    server.faults[1] = status, {"Retry-After": header}, b""
    assert ask() == [[1, 2]]
    assert time.sleeps == [wait]


def test_a_long_wait_is_refused_rather_than_cut_short(ask, server, time):
    server.faults[1] = 429, {"Retry-After": "86400"}, b""
    with pytest.raises(CollectError, match="86,400 seconds"):
        ask()
    assert (len(server.asked), time.sleeps) == (1, [])


def test_retries_back_off_and_end(ask, server, time):
    server.answer = lambda _: (503, {}, b"")
    with pytest.raises(CollectError, match="after 4 tries"):
        ask()
    assert time.sleeps == [5, 10, 20]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {}, TRACE), "timed out"),
        ((500, {}, TRACE), "timed out"),
        ((200, {}, b'{"rows": [1'), "cut off"),
        ((200, {}, b""), "cut off"),
        ((200, {"Content-Length": 500}, b'{"rows": [1]}'), "request failed"),
        ((200, {}, b"<html><h1>Our servers are down</h1></html>"), "web page.*servers are down"),
        ((403, {}, b"Please set a user-agent"), "HTTP 403.*user-agent"),
        ((200, {}, {"other": 1}), "not what this service gives"),
        ((200, {}, [1]), "not what this service gives"),
    ],
)
def test_a_bad_reply_is_an_error_and_is_not_cached(ask, server, reply, cause):
    server.faults[1] = reply
    with pytest.raises(CollectError, match=cause):
        ask()
    assert ask() == [[1, 2]]


def test_size_is_capped_after_unpacking(ask, server, monkeypatch):
    monkeypatch.setattr(http, "_LARGEST_REPLY", 2**20)
    server.faults[1] = 200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2**21)
    with pytest.raises(CollectError, match="over 1 MB"):
        ask()


def test_redirects_stay_on_the_server(ask, server, service):
    server.faults[1] = 301, {"Location": "/moved"}, b""
    assert ask("a") == [[1, 2]]
    assert (server.asked[1].path, server.asked[1].fields) == ("/moved", {"q": "a"})
    other = service(lambda _: GOOD)
    for location in other.url, server.url.replace("127.0.0.1", "localhost"):
        server.answer = lambda _, location=location: (302, {"Location": location}, b"")
        with pytest.raises(CollectError, match="redirects to"):
            ask("b")
    assert (len(server.asked), other.asked) == (4, [])
    server.answer = lambda _: (302, {"Location": "/api"}, b"")
    with pytest.raises(CollectError, match="without end"):
        ask("b")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_certificates_are_verified(ask, service, monkeypatch):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out own.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), *names.split()], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("own.pem", "key.pem")
    server = service(lambda _: GOOD, tls)
    with pytest.raises(CollectError, match="CERTIFICATE_VERIFY_FAILED"):
        ask(url=server.url)
    monkeypatch.setenv("SSL_CERT_FILE", "own.pem")
    assert ask(url=server.url) == [[1, 2]]


def test_the_cache_answers_until_it_expires_or_is_refreshed_or_damaged(ask, server, time, tmp_path):
    def requests(**options):
        before = len(server.asked)
        assert ask(**options) == [[1, 2]]
        return len(server.asked) - before

    assert [requests(), requests(), requests(refresh=True), requests()] == [1, 0, 1, 0]
    time.now += 25 * 3600
    assert [requests(), requests()] == [1, 0]
    [path] = (tmp_path / "replies").iterdir()
    path.write_bytes(b"{")
    assert requests() == 1


def test_an_empty_result_is_not_cached(ask, server):
    server.faults[1] = {"rows": []}
    assert [ask(), ask()] == [[[]], [[1, 2]]]


@pytest.mark.parametrize("url", ["file:///nothing", "127.0.0.1", "http://", "http://127.0.0.1:port/"])
def test_an_endpoint_is_a_web_address(ask, url):
    with pytest.raises(ConfigError, match="endpoint"):
        ask(url=url)
