"""A minute of mixed traffic at half the server's peak rate, while a new model is trained and swapped in.

    python benchmarks/mixed.py PROJECT [--seconds 60] [--rate N]

The run works on a copy. The peak is that of the same mix from eight clients, without training. Requests then go out
at a fixed rate, and a wait counts from when one was due. At the end the server is killed, and every write that it
acknowledged must be there.
"""

import argparse
import asyncio
import json
import random
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote, urlencode

import psutil
from serving import Client, served, waits

from sightgraph import Project

MIX = {"users' lists": 400, "lists from likes": 200, "wishes": 50, "questions": 100, "events": 245, "edits": 5}
WISHES = "a quiet garden", "museums for children", "old churches and temples", "a walk by the water", "modern art"
QUESTIONS = "When does {} open?", "What is near {}?", "How much is {}?"
CLIENTS, PEAK_SECONDS, PATIENCE_SECONDS, NEW_USERS, SEED = 8, 8, 10, 2_000, 7
MOST_OVERTIME = 3
"""The load goes on until the new model answers, for up to this many times its length."""


class Traffic:
    """`events` and `prices` are the writes that were acknowledged. No place is edited twice."""

    def __init__(self, project: Project) -> None:
        self.rng, self.numbers = random.Random(0), count()
        self.places = project.browse(2_000)
        self.users = sorted({each.user for each in project.export("reviews")} - {""})
        self.users = self.users or [f"user {number}" for number in range(NEW_USERS)]
        self.unedited, self.events, self.prices = self.rng.sample(self.places, len(self.places)), [], {}
        self.seconds, self.errors = defaultdict(list), Counter()

    async def send(self, client: Client, due: float) -> None:
        (kind,) = self.rng.choices(list(MIX), list(MIX.values()))
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                status = await self._request(client, kind)
        except (OSError, EOFError) as error:
            status = type(error).__name__
        if status == 200:
            self.seconds[kind].append(time.perf_counter() - due)
        else:
            self.errors[kind, status] += 1

    async def _request(self, client: Client, kind: str) -> int:
        user, place = self.rng.choice(self.users), self.rng.choice(self.places)
        if kind == "questions":
            return (await client.send("POST", "/api/ask", {"question": self.rng.choice(QUESTIONS).format(place.name)}))[
                0
            ]
        if kind == "events":
            event = {"user": user, "attraction": place.id, "event": "view", "list": f"list {next(self.numbers)}"}
            status, _ = await client.send("POST", "/api/events", event)
            self.events += [event["list"]] * (status == 200)
            return status
        if kind == "edits":
            place, price = self.unedited.pop().id, self.rng.randrange(1, 100)
            status, _ = await client.send("PATCH", f"/api/attractions/{quote(place, safe='')}", {"price": price})
            self.prices |= {place: price} if status == 200 else {}
            return status
        query = {
            "users' lists": {"user": user},
            "lists from likes": {"like": [each.id for each in self.rng.sample(self.places, 3)]},
            "wishes": {"taste": self.rng.choice(WISHES)},
        }[kind]
        return (await client.send("GET", f"/api/recommendations?{urlencode(query, doseq=True)}"))[0]

    def lost(self, project: Project) -> int:
        events = set(self.events) - {each.list for each in project.export("events")}
        return len(events) + sum(project.show(place).price != price for place, price in self.prices.items())


async def peak_rate(client: Client, traffic: Traffic) -> float:
    """The first round only warms the server up."""

    async def ask(end: float) -> int:
        done = 0
        while (now := time.perf_counter()) < end:
            await traffic.send(client, now)
            done += 1
        return done

    for _ in range(2):
        end = time.perf_counter() + PEAK_SECONDS
        done = await asyncio.gather(*(ask(end) for _ in range(CLIENTS)))
    traffic.seconds.clear()
    return sum(done) / PEAK_SECONDS


async def hold(client: Client, traffic: Traffic, rate: int, duration: int) -> bool:
    """Whether the new model came to answer."""
    memory, start = [], time.perf_counter()

    async def swap() -> float | None:
        job = json.loads((await client.send("POST", "/api/train", {"seed": SEED}))[1])
        while job["state"] == "running":
            await asyncio.sleep(1)
            job = await client.get(f"/api/jobs/{job['id']}")
        is_swapped = (await client.get("/api/health"))["models"]["auto"]["seed"] == SEED
        return time.perf_counter() - start if is_swapped else None

    def weigh() -> None:
        """All the server's processes, with shared pages counted once."""
        with suppress(psutil.Error):
            memory.append(sum(each.memory_full_info().pss for each in psutil.Process().children(recursive=True)) / 1e6)

    async with asyncio.TaskGroup() as group:
        training, number = group.create_task(swap()), 0
        while number < rate * duration * (1 if training.done() else MOST_OVERTIME):
            await asyncio.sleep((due := start + number / rate) - time.perf_counter())
            group.create_task(traffic.send(client, due))
            if number % (5 * rate) == 0:
                group.create_task(asyncio.to_thread(weigh))
            number += 1
        swapped = training.done() and training.result()
        training.cancel()
    weigh()
    print(
        f"{number:,} requests at {rate} a second: {waits([each for own in traffic.seconds.values() for each in own])}"
    )
    for kind in MIX:
        print(f"  {len(traffic.seconds[kind]):,} {kind}: {waits(traffic.seconds[kind])}")
    print(f"  the new model answered after {swapped:.0f} s" if swapped else "  the new model was NOT swapped in")
    print(f"  the server's memory every 5 s, in MB: {' '.join(f'{each:.0f}' for each in memory)}")
    return bool(swapped)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--rate", type=int)
    options = parser.parse_args()

    async def measure(port: int) -> bool:
        peak = await peak_rate(client := Client(port), traffic)
        print(f"The peak is {peak:.0f} requests a second.")
        return await hold(client, traffic, options.rate or round(peak / 2), options.seconds)

    with tempfile.TemporaryDirectory() as scratch:
        project = Project(shutil.copytree(options.project, Path(scratch, "project")))
        traffic = Traffic(project)
        with served(project.path) as port:
            is_swapped = asyncio.run(measure(port))
        lost = traffic.lost(project)
    writes = len(traffic.events) + len(traffic.prices)
    print(f"  errors: {dict(traffic.errors) or 0}; lost after kill -9: {lost} of {writes:,} acknowledged writes")
    if lost or traffic.errors or not is_swapped:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
