"""How often the state of OSM hours differs from that of opening_hours.js, the reference of the syntax.

    npm install --prefix DIR opening_hours
    SIGHTGRAPH_DATA=DATA python benchmarks/hours_reference.py DIR [--size N] [--seed N]

Hours are generated from the grammar, and read from the real sources of `hours.py` and from Overpass replies. Each is
compared at 300 moments in Berlin, whose public holidays both know. Moments within 3 minutes of an event of the sun are
left out, as are hours that the reference refuses.
"""

import argparse
import json
import os
import random
import re
import subprocess
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from hours import sources

from sightgraph.core.hours import MONTHS, WEEKDAYS, Schedule, schedule_at
from sightgraph.text.parse.hours import parse_hours

BERLIN = 52.5, 13.4
SCRIPT = """
const Hours = require("opening_hours");
const [hours, moments] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const place = {lat: "52.5", lon: "13.4", address: {country_code: "de", state: "Berlin"}};
const dates = moments.map((moment) => new Date(moment));
console.error = () => {};
console.log(JSON.stringify(hours.map((text) => {
  try {
    const read = new Hours(text, place);
    return dates.map((date) => read.getUnknown(date) ? "UNKNOWN" : read.getState(date) ? "OPEN" : "CLOSED");
  } catch { return null; }
})));
"""


def generated(rng: random.Random) -> str:
    def one(*forms: str) -> str:
        fillers = {
            "Y": lambda: str(rng.randint(2025, 2028)),
            "M": lambda: rng.choice(MONTHS),
            "D": lambda: f"{rng.choice([1, 29, 30, 31, *[rng.randint(1, 28)] * 6]):02}",
            "K": lambda: f"{rng.randint(1, 53):02}",
            "W": lambda: rng.choice(WEEKDAYS),
            "N": lambda: str(rng.choice([1, 2, 3, 4, 5, -1, -2])),
            "T": lambda: f"{rng.randint(0, 23):02}:{rng.choice([0, 30]):02}",
        }
        return re.sub("<(.)>", lambda found: fillers[found[1]](), rng.choice(forms))

    def rule() -> str:
        period = one(
            *[""] * 30,
            *("<Y>", "<Y>-2028", "2025-2028/2", "<Y>+", "<M>", "<M>-<M>", "<M>,<M>-<M>", "<M>-<M>:", "<Y> <M>-<M>"),
            *("<M> <D>", "<M> <D>-<M> <D>", "<M> 05-<D>", "<M> <D>,<M> <D>", "<Y> <M> <D>-2028 <M> <D>", "<Y> <M>"),
            *("<Y> <M> <D>", "<Y> <M> <D>-<M> <D>", "<M> <D>+", "<Y> <M> <D>+", "<M> <W>[<N>]-<M> <W>[<N>]", "easter"),
            *("easter -2 days", "easter-<M> <D>", "<M> <D>-easter", "<M> <W>[<N>]", "<M>-<M> <D>", "<M> <D>-<M>"),
            *("week <K>", "week <K>-<K>", "week <K>-53/2", "week <K>,<K>", "<M>-<M> week <K>-53", "<Y>,<Y> <M>-<M>"),
            *("<M> <D>-<M> <D>,<Y> <M> <D>", "<Y> <M>,<M>", "<Y> <M> <D>,<M> <D>", "<Y> easter", "<M> <D> +2 days"),
        )
        days = one(
            *["", "<W>-<W>"] * 6,
            *("<W>", "<W>,<W>", "<W>-<W>,<W>", "PH", "SH", "PH <W>", "SH <W>-<W>", "<W>,PH", "PH,<W>-<W>", "PH,SH"),
            *("<W>[<N>]", "<W>[1,3]", "<W>[2-4]", "<W>[<N>] +1 day", "PH -1 day", "PH +1 day", "<W>-<W> PH"),
        )
        times = one(
            *["", "<T>-<T>", "<T>-<T>"] * 4,
            *("<T>-<T>,<T>-<T>", "<T>+", "<T>-<T>+", "<T>-24:00", "<T>-26:00", "00:00-24:00", "<T>+,<T>-<T>"),
            *("sunrise-sunset", "dawn-dusk", "<T>-sunset", "sunset-sunrise", "(sunrise+01:00)-(sunset-00:30)"),
        )
        state = one(*[""] * 8, "off", "off", "closed", "open", "unknown", '"ask"', 'open "ask"', 'off "ask"')
        selectors = " ".join(filter(None, (period, days, times))) or rng.choice(["24/7", ""])
        return f"{selectors} {state}".strip() or "24/7"

    return rule() + "".join(rng.choice(["; ", "; ", "; ", ", ", " || "]) + rule() for _ in range(rng.randint(0, 3)))


def real(data: Path) -> list[str]:
    cells = {cell for cells in sources(data, held_out=False).values() for cell in cells}
    for path in data.glob("sources/overpass_*"):
        cells.update(map(json.loads, re.findall(r'"opening_hours":\s*("(?:[^"\\]|\\.)*")', path.read_text("utf-8"))))
    return sorted(set(filter(None, map(parse_hours, cells))))


def state_at(schedule: Schedule, moment: datetime) -> str:
    minute = 60 * moment.hour + moment.minute
    return next(each.state.name for each in schedule.stretches_on(moment.date()) if each.start <= minute < each.end)


def compare(name: str, hours: list[str], moments: list[datetime], folder: Path) -> None:
    request = json.dumps([hours, [moment.isoformat() for moment in moments]])
    environment = os.environ | {"TZ": "Europe/Berlin"}
    reply = subprocess.check_output(["node", "-e", SCRIPT], input=request, text=True, cwd=folder, env=environment)
    counts: Counter[str] = Counter()
    differing = {}
    for text, states in zip(hours, json.loads(reply.splitlines()[-1]), strict=True):
        schedule = schedule_at(text, "DE", "Europe/Berlin", BERLIN, "Berlin")
        counts["hours"] += bool(states)
        for moment, expected in zip(moments, states or (), strict=False):
            found = state_at(schedule, moment)
            if found in (expected, "UNKNOWN"):
                counts["agree" if found == expected else "unknown"] += 1
            elif not (schedule.position and _changes_near(schedule, moment)):
                counts["differ"] += 1
                differing[text] = f"{moment:%a %Y-%m-%d %H:%M} is {found}, not {expected}"
    print(name, dict(counts), "hours that differ:", len(differing))
    for text in sorted(differing, key=len)[:30]:
        print(f"  {text}: {differing[text]}")


def _changes_near(schedule: Schedule, moment: datetime) -> bool:
    return len({state_at(schedule, moment + timedelta(minutes=step)) for step in range(-3, 4)}) > 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where npm installed opening_hours")
    parser.add_argument("--size", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    moments = [datetime(2026, 1, 1, 0, 10) + timedelta(minutes=30 * rng.randrange(48 * 730)) for _ in range(300)]
    compare("generated", [generated(rng) for _ in range(options.size)], moments, options.folder)
    if data := os.environ.get("SIGHTGRAPH_DATA"):
        compare("real", real(Path(data)), moments, options.folder)


if __name__ == "__main__":
    main()
