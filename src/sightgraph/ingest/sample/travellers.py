"""Simulated travellers with distinct tastes. No review here was written by a person."""

import random
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

TASTES = {
    "history": {
        "Tomb",
        "Archaeological site",
        "City wall",
        "Great Wall",
        "Palace",
        "Monument",
        "Historic house",
    },
    "temples": {"Temple", "Pagoda", "Mosque", "Church"},
    "museums": {"Museum", "Art", "Historic house"},
    "outdoors": {"Park", "Garden", "Mountain", "Lake and river", "Hot spring"},
    "food": {"Food", "Market", "Old street", "Nightlife", "Shopping"},
    "family": {"Theme park", "Zoo and aquarium", "Performance", "Modern landmark"},
}
TRAVELLERS_PER_TASTE = 100


def simulate_reviews(attractions: Sequence[Mapping[str, str]], seed: int = 0) -> list[dict[str, object]]:
    """Reviews by history-1, temples-1 and so on. The catalogue lists each city's best-known places first.

    A traveller makes up to three trips, often back to one city, is drawn by fame and taste, and rates by taste.
    """
    generator = random.Random(seed)
    cities: dict[str, list[Mapping[str, str]]] = {}
    for attraction in attractions:
        cities.setdefault(attraction["city"], []).append(attraction)
    reviews: list[dict[str, object]] = []
    for taste, categories in TASTES.items():
        for number in range(1, TRAVELLERS_PER_TASTE + 1):
            city, day, seen = generator.choice(list(cities)), date(2024, 1, 1), set()
            for _ in range(generator.randint(1, 3)):
                day += timedelta(generator.randint(1, 240))
                for attraction, suits in _trip(cities[city], categories, generator):
                    stars = float(attraction["rating"]) + (0.2 if suits else -1.6) + generator.gauss(0, 0.5)
                    review = {"user": f"{taste}-{number}", "attraction": attraction["id"]}
                    if attraction["id"] not in seen:
                        reviews.append(review | {"rating": min(5, max(1, round(stars))), "time": day})
                    seen.add(attraction["id"])
                city = generator.choice([city, *cities])
    return reviews


def _trip(
    attractions: Sequence[Mapping[str, str]], categories: set[str], generator: random.Random
) -> list[tuple[Mapping[str, str], bool]]:
    """A few attractions of one city, each with whether it suits the taste."""
    options = [(each, not categories.isdisjoint(each["category"].split("|"))) for each in attractions]
    pulls = [(15 if suits else 1) / (rank + 3) for rank, (_, suits) in enumerate(options)]
    drawn = generator.choices(range(len(options)), pulls, k=generator.randint(3, 7))
    return [options[position] for position in dict.fromkeys(drawn)]
