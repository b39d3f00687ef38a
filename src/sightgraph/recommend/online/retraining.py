"""Training the default model again as the data grows, and putting the new version in use only if it is no worse.

Both versions are tested on likes that neither has seen. Any that the old one was trained on would favour it.
"""

import logging
from dataclasses import dataclass

import numpy as np

from sightgraph.core.arrays import Floats
from sightgraph.core.errors import TrainingError
from sightgraph.core.model import TrainedModel
from sightgraph.core.names import counted
from sightgraph.core.requests.request import DEFAULT_MODEL
from sightgraph.core.requests.training import FEWEST_USERS, TrainRequest
from sightgraph.core.spelling import shell_command
from sightgraph.graph.graph import Graph
from sightgraph.recommend.models import LIKES, Models
from sightgraph.recommend.online.versions import PROMOTED
from sightgraph.recommend.ranker.config import LATEST_SEEN
from sightgraph.recommend.training import knows_users, scorer_of
from sightgraph.recommend.validation import K, Split, hits_in, last_of_each_user, ndcg, outcomes

log = logging.getLogger(__name__)

_GROWTH, _FEWEST_NEW = 0.1, 100
_MOST_USERS = 5_000


@dataclass(frozen=True)
class Retraining:
    """`version` is the new one, or None if too few users have new likes to test one on.

    `old_ndcg` and `new_ndcg` are NDCG@10 for `users` users, on likes that neither version was trained on.
    """

    model: str
    version: int | None
    promoted: bool
    users: int
    old_ndcg: float | None = None
    new_ndcg: float | None = None


def has_grown(graph: Graph, likes_then: int) -> bool:
    return bool(graph.like_total >= likes_then + max(_GROWTH * likes_then, _FEWEST_NEW))


def likes_of(model: TrainedModel) -> int:
    return int(model.summary.get(LIKES) or model.arrays["attraction_fans"].sum())


def retrain(models: Models, revision: str, graph: Graph) -> Retraining:
    old = models.files.load(DEFAULT_MODEL) or models.model(DEFAULT_MODEL, revision, graph)
    if LATEST_SEEN not in old.arrays and knows_users(old):
        fix = f"Run once: {shell_command('train')}"
        raise TrainingError(f"{old.key} does not record which likes it saw, so nothing can be tested against it. {fix}")
    split = _unseen_likes(graph, old, np.random.default_rng(old.seed))
    if (users := len(split.wanted)) < FEWEST_USERS:
        needed = f"and a test needs {FEWEST_USERS}"
        log.info("%s stays: %s can be tested on likes that are new to it, %s.", old.key, counted(users, "user"), needed)
        return Retraining(DEFAULT_MODEL, None, False, users)
    # It is this very model that goes into use. Its revision is none that the whole data ever had.
    again = TrainRequest(seed=old.seed, settings=old.settings, encode="attraction_meaning" in old.arrays)
    new = models.fit(again, f"{revision} in part", split.graph)
    old_ndcg, new_ndcg = (round(float(_ndcgs(split, each).mean()), 4) for each in (old, new))
    # The owner may have put another version in use meanwhile, which this one has not been tested against.
    promoted = new_ndcg >= old_ndcg and models.files.find(DEFAULT_MODEL).version == old.version
    validation = {"against": old.key, "users": users, "old_ndcg@10": old_ndcg, "new_ndcg@10": new_ndcg}
    new.summary.update({LIKES: graph.like_total, PROMOTED: promoted, "validation": validation})
    new = models.files.save(new, in_use=promoted)
    log.info("%s is in use." if promoted else "%s is kept, but is not in use.", new.key)
    return Retraining(DEFAULT_MODEL, new.version, promoted, users, old_ndcg, new_ndcg)


def _ndcgs(split: Split, model: TrainedModel) -> Floats:
    lists = split.lists(scorer_of(model, split.graph, ""), K)
    return ndcg(hits_in(lists, split.wanted), split.wanted.lengths)


def _unseen_likes(graph: Graph, model: TrainedModel, rng: np.random.Generator) -> Split:
    """Users lose one place each that is new to the model: their latest, or else one at random.

    A place is new if its user is, or if they first met it after the latest time that the model saw.
    """
    rows, pairs, known = graph.log, graph.log.pairs(), set(model.user_ids)
    is_new_user = np.array([user not in known for user in graph.users], bool)
    is_later = rows.seconds > model.arrays.get(LATEST_SEEN, -np.inf)
    is_unseen = is_new_user[rows.users] | ~np.isin(pairs, pairs[~is_later])
    has_others = graph.visits.like_counts[rows.users] > 1
    chosen = last_of_each_user(rows, is_unseen & outcomes(rows) & rows.liked & has_others, rng)[:_MOST_USERS]
    hidden = np.isin(pairs, pairs[chosen])
    return Split.of(graph, hidden, hidden)
