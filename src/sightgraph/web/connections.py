"""Closing connections whose client keeps the server waiting. Uvicorn only closes one that idles after a reply."""

import asyncio
import socket
from contextlib import suppress

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

PATIENCE_SECONDS = 10
SLOWEST_BYTES_PER_SECOND = 1_000
MOST_HEAD_BYTES = 64 << 10
_UNSENT_BYTES = 8 << 10


class TimedProtocol(HttpToolsProtocol):
    """A client has some seconds to send a request's head. A body, or reading a reply, earns more at the slowest rate.

    The clock stands while the client waits for the server. It counts ticks, so a stalled event loop costs no one.
    """

    tick_seconds = 1.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Reading shows only as the reply leaves this process, and the system would take megabytes of it at once.
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES
                )
        self._seconds_left = float(PATIENCE_SECONDS)
        self._unanswered = self._head_bytes = self._unsent = 0
        self._in_body = False
        self._timer = self.loop.call_later(self.tick_seconds, self._tick)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        # The parser keeps a header in memory until it ends, and so it does a chunked body's trailer.
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > MOST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"The request's headers are longer than {MOST_HEAD_BYTES:,} bytes.")

    def on_headers_complete(self) -> None:
        self._in_body, self._head_bytes, self._seconds_left = True, 0, PATIENCE_SECONDS
        self._unanswered += 1
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        # The rest of a body that was refused is only thrown away.
        if self._unanswered:
            self._earn(len(body))
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        self._seconds_left = PATIENCE_SECONDS
        super().on_response_complete()

    def _earn(self, size: int) -> None:
        self._seconds_left = min(self._seconds_left + size / SLOWEST_BYTES_PER_SECOND, PATIENCE_SECONDS)

    def _tick(self) -> None:
        unsent, before = self.transport.get_write_buffer_size(), self._unsent
        self._unsent = unsent
        self._earn(max(before - unsent, 0))
        if unsent or not self._unanswered or (self._in_body and not self.flow.read_paused):
            self._seconds_left -= 1
        if self._seconds_left < 0:
            # Closing would wait until the client had read everything.
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(self.tick_seconds, self._tick)
