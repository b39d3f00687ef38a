"""How long one client waits for a stored user's list. `mixed.py` and `events.py` put the server under load.

    python benchmarks/serving.py [--project DIR]

The project is of the KG-CF paper's size. One in --project is made if need be, and used again.
"""

import argparse
import asyncio
import gc
import json
import os
import random
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psutil
from commands import sightgraph
from worlds import generate

from sightgraph import Project

TOKEN = secrets.token_hex()
SINGLE_REQUESTS = 2_000


class Client:
    """HTTP/1.1 over kept connections, with as little work as can be, since it shares the cores with the server."""

    def __init__(self, port: int) -> None:
        self.port, self.idle = port, []

    async def send(self, method: str, target: str, body: object = None) -> tuple[int, bytes]:
        content = b"" if body is None else json.dumps(body).encode()
        head = f"{method} {target} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        # The server closes a connection that has been idle for 5 s.
        while self.idle and self.idle[0][0] < time.monotonic() - 3:
            self.idle.pop(0)[2].close()
        reader, writer = self.idle.pop()[1:] if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(head.encode() + content)
        try:
            headers = await reader.readuntil(b"\r\n\r\n")
            reply = await reader.readexactly(int(headers.partition(b"content-length:")[2].split()[0]))
        except BaseException:
            writer.close()
            raise
        self.idle.append((time.monotonic(), reader, writer))
        return int(headers[9:12]), reply

    async def top_ten(self, user: str) -> int:
        status, reply = await self.send("GET", f"/api/recommendations?user={quote(user)}&k=10")
        return status if status != 200 or reply.count(b'"reasons":[{') == 10 else -1

    async def get(self, target: str) -> dict:
        return json.loads((await self.send("GET", target))[1])


def waits(seconds: list[float]) -> str:
    if len(seconds) < 2:
        return "no replies"
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"median {1e3 * cuts[49]:.1f} ms, 99th percentile {1e3 * cuts[98]:.1f} ms, most {1e3 * max(seconds):.0f} ms"


async def one_client(client: Client, users: list[str]) -> None:
    rng = random.Random(0)
    for user in rng.choices(users, k=50):
        await client.top_ten(user)
    seconds = []
    while len(seconds) < SINGLE_REQUESTS:
        user = rng.choice(users)
        start = time.perf_counter()
        if (status := await client.top_ten(user)) != 200:
            raise SystemExit(f"A list failed with {status}.")
        seconds.append(time.perf_counter() - start)
    print(f"One client, top 10 with reasons: {waits(seconds)}")


@contextmanager
def served(folder: Path) -> Iterator[int]:
    """Gives the port of a server, which is killed at the end."""
    # A job that the last run left would be started again.
    (folder / "jobs.sqlite").unlink(missing_ok=True)
    call = [sys.executable, "-m", "sightgraph", "serve", "--port", "0", "--project", folder]
    with (folder / "server.log").open("w") as log:
        environment = os.environ | {"SIGHTGRAPH_TOKEN": TOKEN}
        with subprocess.Popen(call, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                if not (line := server.stdout.readline()):
                    raise SystemExit((folder / "server.log").read_text())
                # The client's own full collections would count as the server's waits.
                gc.freeze()
                yield int(line.rpartition(":")[2])
            finally:
                for each in psutil.Process().children(recursive=True):
                    each.kill()


@contextmanager
def paper_sized(folder: Path | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch, "project")
        if not folder.exists():
            generate(Path(scratch))
            for kind in "attractions", "reviews":
                sightgraph(folder, "import", kind, Path(scratch, f"{kind}.csv"))
            sightgraph(folder, "train")
        yield folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--project", type=Path)
    with paper_sized(parser.parse_args().project) as folder:
        users = sorted({each.user for each in Project(folder).export("reviews")} - {""})
        with served(folder) as port:
            asyncio.run(one_client(Client(port), users))


if __name__ == "__main__":
    main()
