"""Generated catalogues and reviews of any size, with skewed popularity and many one-review users."""

import csv
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

ATTRACTIONS, REVIEWS, CITIES = 9_100, 236_000, 300
"""The size of the KG-CF paper's data."""


def write(path: Path, header: str, rows: Iterable) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(chain([header.split()], rows))


def generate(folder: Path, attractions: int = ATTRACTIONS, reviews: int = REVIEWS) -> int:
    """Write attractions.csv, reviews.csv and users.csv, and give the number of users."""
    rng = np.random.default_rng(0)

    def skewed(values: int, count: int) -> np.ndarray:
        weights = 1 / (np.arange(values) + 5)
        return rng.choice(values, count, p=weights / weights.sum())

    counts = CITIES * attractions // ATTRACTIONS, 60, 14
    cities, categories, periods = (skewed(values, attractions) for values in counts)
    write(
        folder / "attractions.csv",
        "id name province city district category dynasty price rating opening_hours",
        (
            (
                *(index, f"Sight {index}", f"P{city % 31}", f"C{city}", f"C{city}-{rng.integers(4)}"),
                *(f"K{categories[index]}|K{rng.integers(60)}", f"D{periods[index]}", rng.integers(20) * 10),
                *(rng.integers(30, 51) / 10, f"08:00-{rng.integers(16, 23)}:00"),
            )
            for index, city in enumerate(cities)
        ),
    )
    lengths = np.minimum(rng.zipf(1.9, reviews), 500)
    lengths = lengths[: np.searchsorted(np.cumsum(lengths), reviews) + 1]
    lengths[-1] -= lengths.sum() - reviews
    draws = map(int, skewed(attractions, 3 * reviews))

    def reviews_of(user: int, length: int) -> Iterable[tuple]:
        visited = set()
        while len(visited) < length:
            visited.add(next(draws))
        ratings = rng.choice([1, 2, 3, 4, 5], length, p=[0.02, 0.03, 0.1, 0.3, 0.55])
        return ((user, attraction, rating) for attraction, rating in zip(visited, ratings.tolist(), strict=True))

    rows = chain.from_iterable(reviews_of(user, length) for user, length in enumerate(lengths))
    write(folder / "reviews.csv", "user attraction rating", rows)
    write(folder / "users.csv", "user", ([user] for user in range(len(lengths))))
    return len(lengths)
