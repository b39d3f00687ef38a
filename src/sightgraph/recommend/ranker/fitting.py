"""Fitting the blend: try each ranker on held-out slices, and mix them as far as each proves its worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product

import numpy as np
from scipy.special import logsumexp

from sightgraph.core.arrays import Arrays, Floats, Indices
from sightgraph.core.progress import Progress
from sightgraph.core.requests.training import FEWEST_USERS
from sightgraph.core.threads import in_order
from sightgraph.graph.graph import Graph
from sightgraph.recommend.network import Network
from sightgraph.recommend.network_fitting import Objective, fit_network
from sightgraph.recommend.ranker.cold_start import established
from sightgraph.recommend.ranker.config import CATALOGUE, EVENT_WEIGHTS, RANKERS, BlendConfig
from sightgraph.recommend.ranker.event_weights import SET_WEIGHTS, fit_event_weights
from sightgraph.recommend.ranker.features import COLD, SEGMENTS, TRIP, WARM, fit_signals
from sightgraph.recommend.ranker.objective import best_shares, loss_gradient, mean_ndcg
from sightgraph.recommend.ranker.pending import fit_pending
from sightgraph.recommend.ranker.training_data import Examples, gather
from sightgraph.recommend.ranker.weights import STATED_WEIGHTS, catalogue_weights, fixed_weights
from sightgraph.recommend.validation import Split, new_cities, new_places, next_visits

_FOLDS = 4
_USER_PARTS, _PLACE_PARTS = 3, 5
_MOST_USERS = {WARM: 4000, COLD: 1600, TRIP: 1500}
_ROWS_READ = 150_000
"""Small projects are sliced again and again, until about this many reviews, or attractions, have been read."""
_AMPLE_REVIEWS = 500_000
"""With more, one slice serves if it has users enough, so that the signals are rebuilt only once."""
_PENALTIES = {WARM: (30, 10), COLD: (100, 100), TRIP: (100, 30)}
_STEPS = {"linear": 200, "network": 400}
_BATCH = 64


def fit_blend(graph: Graph, config: BlendConfig, seed: int, progress: Progress) -> Arrays:
    """The signals' arrays for the whole graph, and for each segment its ranker and what validation measured."""
    likes, has_events = graph.like_total, graph.log.kinds.any()
    if likes < graph.attraction_count:
        # Each slice would embed the whole catalogue, for the sake of its few liked places.
        config = replace(config, embeddings=False)
    event_weights = fit_event_weights(graph, seed) if has_events else SET_WEIGHTS
    arrays: Arrays = {EVENT_WEIGHTS: event_weights, **fit_pending(graph, seed)} if has_events else {}
    for segment in SEGMENTS:
        splits = _splits(graph, segment, seed, progress)
        examples = gather(splits, segment, config, event_weights, seed, side_by_side=len(graph.log) <= _AMPLE_REVIEWS)
        if examples is None or len(np.unique(examples.users)) < FEWEST_USERS:
            # Both segments go unfitted, so that their scores stay comparable.
            # The fixed weights use no embeddings, which take most of the time and memory of a model.
            signals = fit_signals(graph, replace(config, embeddings=False), WARM, seed, progress)
            return _unfitted(graph, config) | signals
        arrays |= _fit_segment(examples, segment, config, likes, seed, progress)
    if config.graph and config.ranker in ("best", *_STEPS):
        arrays |= _fit_trips(graph, Network.load(arrays, WARM), config, event_weights, seed, progress)
    return arrays | fit_signals(graph, config, WARM, seed, progress)


def _splits(graph: Graph, segment: str, seed: int, progress: Progress) -> Iterator[Split]:
    rows = max(len(graph.log), graph.attraction_count) + 1
    rng, rounds = np.random.default_rng(seed), int(np.clip(_ROWS_READ // rows, 1, 4))
    if segment == WARM:
        splits, total = next_visits(graph, _USER_PARTS, rounds, rng), _USER_PARTS * rounds
    else:
        # A young place has had no time to gather likes, so hiding them would teach nothing.
        places = np.flatnonzero(established(graph, graph.like_counts > 0))
        splits, total = new_places(graph, places, _PLACE_PARTS, rng), _PLACE_PARTS
    if len(graph.log) > _AMPLE_REVIEWS and (first := next(splits, None)):
        is_enough = len(first.wanted) >= total * _MOST_USERS[segment]
        splits = _divided(first, total, rng) if is_enough else chain([first], splits)
    task = f"Holding out {'visits' if segment == WARM else 'places'}"
    for done, split in enumerate(splits):
        progress(task, done, total)
        yield split.sample(_MOST_USERS[segment] // (rounds if segment == WARM else 1), rng)
    progress(task, total, total)


def _divided(split: Split, parts: int, rng: np.random.Generator) -> Iterator[Split]:
    """Splits on one graph, which share out its users, or its places if it ranks only some."""
    wanted = split.wanted
    if split.among is None:
        for rows in np.array_split(rng.permutation(len(wanted)), parts):
            yield Split(split.graph, wanted.select(rows))
        return
    owners = rng.permutation(len(split.among)) % parts
    for among in (split.among & (owners == part) for part in range(parts)):
        own = wanted.keep(among[wanted.attractions])
        yield Split(split.graph, own.select(np.flatnonzero(own.lengths)), among)


def _unfitted(graph: Graph, config: BlendConfig) -> Arrays:
    if config.ranker == "popularity":
        ranker, weights = config.ranker, fixed_weights(config.ranker, graph.like_total)
    else:
        ranker, weights = CATALOGUE, catalogue_weights(graph)
    network = Network.start(list(weights), np.zeros(len(weights)), np.ones(len(weights)), weights)
    arrays: Arrays = {}
    for segment in SEGMENTS:
        arrays |= network.arrays(segment) | {f"{segment}.ranker": np.array(ranker)}
    return arrays


def _fit_segment(
    examples: Examples, segment: str, config: BlendConfig, likes: int, seed: int, progress: Progress
) -> Arrays:
    inputs = examples.features
    typical = inputs[:: max(1, len(inputs) // 1000)].reshape(-1, len(examples.names))
    centre, scale = typical.mean(axis=0, dtype=float), typical.std(axis=0, dtype=float).clip(0.01)
    inputs -= centre.astype(np.float32)
    inputs /= scale.astype(np.float32)

    def fit(ranker: str, training: Indices, fold: int) -> Network:
        units = config.hidden if ranker == "network" else 0
        start = Network.start(examples.names, centre, scale, fixed_weights(ranker, likes), units)
        network = _calibrated(start, examples, training[:: max(1, len(training) // 500)])
        if ranker not in _STEPS:
            return network
        objective = Objective(inputs, partial(loss_gradient, examples), _BATCH, _STEPS[ranker])
        return fit_network(network, objective, training, _penalties(segment, config), seed + fold)

    # A ranker must not be tested on the users it learnt from, nor for new places on the same places.
    owners = np.unique(examples.users if segment == WARM else examples.slices, return_inverse=True)[1]
    folds = owners % (_FOLDS if segment == WARM else _PLACE_PARTS)
    rankers = RANKERS if config.ranker == "best" else (config.ranker,)
    network, findings = _mix(examples, rankers, folds, fit, progress)
    return network.plus(STATED_WEIGHTS).arrays(segment) | {f"{segment}.{name}": each for name, each in findings.items()}


def _fit_trips(
    graph: Graph, warm: Network, config: BlendConfig, event_weights: Floats, seed: int, progress: Progress
) -> Arrays:
    """A correction of the warm ranker for a city that is new to the user; nothing without trips enough.

    It reorders a city's places, and is held to leave the sum of their scores as it is.
    """
    rng = np.random.default_rng(seed)
    splits = (split.sample(_MOST_USERS[TRIP], rng) for split in new_cities(graph, _USER_PARTS, rng))
    slices = 1 if len(graph.log) > _AMPLE_REVIEWS else _USER_PARTS
    trips = gather(islice(splits, slices), WARM, replace(config, embeddings=False), event_weights, seed)
    if trips is None or len(trips.users) < FEWEST_USERS:
        return {}
    inputs = warm.inputs(dict(zip(trips.names, trips.features.transpose(2, 0, 1), strict=True)), trips.hits.shape)
    offsets = trips.offsets + _outputs(warm, inputs, np.arange(len(inputs)))
    trips = replace(trips, features=inputs, offsets=offsets, share=np.exp(logsumexp(offsets.astype(float), axis=1)))
    objective = Objective(inputs, partial(loss_gradient, trips), _BATCH, _STEPS["network"])

    def fit(ranker: str, training: Indices, fold: int) -> Network:
        units = config.hidden // 2 if ranker == "network" else 0
        start = Network.start(warm.names.tolist(), warm.centre, warm.scale, {}, units)
        return (
            fit_network(start, objective, training, _penalties(TRIP, config), seed + fold)
            if ranker in _STEPS
            else start
        )

    rankers = "uncorrected", "linear" if config.ranker == "linear" else "network"
    network, findings = _mix(trips, rankers, np.arange(len(inputs)) % _FOLDS, fit, progress)
    return network.arrays(TRIP) | {f"{TRIP}.{name}": each for name, each in findings.items()}


def _mix(
    examples: Examples,
    rankers: Sequence[str],
    folds: Indices,
    fit: Callable[[str, Indices, int], Network],
    progress: Progress,
) -> tuple[Network, Arrays]:
    """Cross-validate each ranker, and mix them. Each is the mean of its folds, and so has seen every example.

    `fit` takes a ranker, the examples to learn from and the fold. The arrays say what validation found.
    """

    def run(job: tuple[str, int]) -> tuple[Network, Floats]:
        ranker, fold = job
        network = fit(ranker, np.flatnonzero((folds != fold) | (folds.max() == 0)), fold)
        return network, _outputs(network, examples.features, np.flatnonzero(folds == fold))

    jobs = list(product(rankers, np.unique(folds).tolist()))
    networks: dict[str, list[Network]] = {ranker: [] for ranker in rankers}
    values = np.zeros((len(rankers), *examples.hits.shape))
    for done, ((ranker, fold), (network, outputs)) in enumerate(zip(jobs, in_order(run, jobs), strict=True), 1):
        networks[ranker].append(network)
        values[rankers.index(ranker), folds == fold] = outputs
        progress("Comparing rankers", done, len(jobs))
    shares = best_shares(examples, values)
    used = np.flatnonzero(shares).tolist()
    mixed = Network.mean([Network.mean(networks[rankers[row]]) for row in used], shares[used].tolist())
    return mixed, {
        "ranker": np.array(rankers[int(shares.argmax())]),
        "tried": np.array(rankers),
        "shares": shares,
        "ndcg": np.array([mean_ndcg(examples, each) for each in values]),
    }


def _penalties(prefix: str, config: BlendConfig) -> tuple[float, float]:
    linear, hidden = _PENALTIES[prefix]
    return linear * config.penalty, hidden * config.penalty


def _outputs(network: Network, inputs: Floats, rows: Indices) -> Floats:
    return np.concatenate([network(inputs[each]) for each in np.array_split(rows, len(rows) // _BATCH + 1)])


def _calibrated(network: Network, examples: Examples, rows: Indices) -> Network:
    """Shift each user's log scores, through the features of the history alone, to sum to the segment's share."""
    excess = logsumexp(network(examples.features[rows]) + examples.offsets[rows], axis=1) - np.log(examples.share[rows])
    own = np.char.startswith(network.names, "user/")
    table = np.column_stack([np.ones(len(rows)), examples.features[rows, 0][:, own]])
    shifts = np.linalg.solve(table.T @ table + np.eye(table.shape[1]), table.T @ excess).astype(np.float32)
    linear = network.linear.copy()
    linear[own] -= shifts[1:]
    return replace(network, offset=network.offset - shifts[0], linear=linear)
