"""A client that keeps the server waiting is cut off. The clock runs fifty times as fast here."""

import asyncio
import socket
import threading

import pytest
import uvicorn

from sightgraph.web.connections import PATIENCE_SECONDS, TimedProtocol


class _Hasty(TimedProtocol):
    tick_seconds = 0.02


async def _app(scope, receive, send):
    while scope["path"] != "/refused" and (await receive()).get("more_body"):
        pass
    if scope["path"] == "/slow":
        await asyncio.sleep(3 * PATIENCE_SECONDS * _Hasty.tick_seconds)
    await send({"type": "http.response.start", "status": 200, "headers": []})
    await send({"type": "http.response.body", "body": b"x" * (50_000_000 if scope["path"] == "/large" else 1)})


@pytest.fixture
def connected(eventually):
    """A client's socket, and the server's set of connections, which holds that one."""
    config = uvicorn.Config(_app, http=_Hasty, ws="none", lifespan="off", log_config=None, timeout_keep_alive=3600)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        eventually(lambda: server.started)
        with socket.create_connection(listener.getsockname(), timeout=120) as client:
            yield client, server.server_state.connections
        server.should_exit = True
        thread.join()


def _rest(client):
    """All that comes until the server hangs up."""
    parts = []
    try:
        while part := client.recv(1 << 20):
            parts.append(part)
    except ConnectionResetError:
        pass
    return b"".join(parts)


@pytest.mark.parametrize(
    ("sent", "replies"),
    [
        (b"", 0),
        (b"GET / HTTP/1.1\r\nHo", 0),
        (b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf", 0),
        (b"POST /refused HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf", 1),
        (b"GET / HTTP/1.1\r\n\r\nGET / HT", 1),
        (b"GET /slow HTTP/1.1\r\n\r\n", 1),
    ],
)
def test_a_client_that_stops_sending_is_cut_off_and_one_that_waits_is_answered(connected, sent, replies):
    client, _ = connected
    client.sendall(sent)
    assert _rest(client).count(b"200 OK") == replies


@pytest.mark.parametrize("start", [b"GET / HTTP/1.1\r\nA: ", b"POST / HTTP/1.1\r\nContent-Length: 99999\r\n\r\n"])
def test_a_trickle_does_not_keep_a_connection(connected, eventually, start):
    client, _ = connected
    client.sendall(start)

    def is_cut():
        try:
            client.sendall(b"a")
        except OSError:
            return True
        return False

    assert eventually(is_cut)


def test_a_client_that_never_reads_is_cut_off(connected, eventually):
    client, connections = connected
    client.sendall(b"GET /large HTTP/1.1\r\n\r\n")
    assert client.recv(15) == b"HTTP/1.1 200 OK"
    assert eventually(lambda: not connections)
    assert len(_rest(client)) < 50_000_000


def test_a_header_without_an_end_is_refused(connected):
    client, _ = connected
    client.sendall(b"GET / HTTP/1.1\r\nA: " + b"a" * 66_000)
    assert b"headers are longer than 65,536 bytes" in _rest(client)
