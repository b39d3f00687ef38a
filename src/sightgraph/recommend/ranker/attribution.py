"""Splitting the blend's scores among families of features, and among the user's likes.

A family's part is how far its features lift a place above a typical one for this user. A like's influence is measured
by scoring again without it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sightgraph.core.arrays import Floats, Indices
from sightgraph.graph.visits import Visits
from sightgraph.recommend.ranker.leave_one_out import LeftOut
from sightgraph.recommend.ranker.likes import Likes
from sightgraph.recommend.ranker.segment_model import SegmentModel
from sightgraph.recommend.scorer import POPULARITY, Explanation

LONG_HISTORY = 12
"""From this many likes, a history is explained alone, by `LeftOut`."""
_MOST_LEFT_OUT = 200
_BLOCK_PLACES = 200


@dataclass(frozen=True)
class _Ablation:
    """The rows to score: each user's whole history, and then a copy without each like that is left out.

    `histories` and `likes` have all those rows, and `whole` only the first. `entries` is (left out,): the position of
    each such like among the users' visits. `owners` is (rows,): the user of each row.
    """

    whole: Likes
    histories: Visits
    likes: Likes
    entries: Indices
    owners: Indices

    @classmethod
    def of(cls, users: Visits) -> "_Ablation":
        whole, entries = Likes.of(users), users.liked.nonzero()[0]
        likes: Likes
        if len(users) == 1 and len(entries) >= LONG_HISTORY:
            strongest = np.argsort(-whole.emphasis, kind="stable")[:_MOST_LEFT_OUT]
            entries = entries[strongest]
            histories = users.each_without(entries)
            likes = LeftOut.each(whole, strongest)
        else:
            histories = users.each_without(entries)
            likes = Likes.of(histories)
        owners = np.concatenate([np.arange(len(users)), users.rows[entries]])
        return cls(whole, histories, likes, entries, owners)


class _Attribution(NamedTuple):
    """`parts` is (families, users, n), `influence` is (families, left out, n) and `drops` is (left out, n)."""

    parts: Floats
    influence: Floats
    drops: Floats


def explain_lists(models: Sequence[SegmentModel], users: Visits, lists: Indices) -> Iterator[Explanation]:
    """An explanation for each user's list; `lists` is (users, k)."""
    ablation, k = _Ablation.of(users), lists.shape[1]
    families = sorted({family for model in models for family in model.families})
    family_rows = {family: row for row, family in enumerate(families)}
    parts = np.zeros((len(families), len(users), k))
    influence = np.zeros((len(families), len(users.attractions), k))
    drops = np.zeros((len(users.attractions), k))

    has_members = [np.asarray(model.members.take(lists).any(axis=1)) for model in models]
    for model, in_list in zip(models, has_members, strict=True):
        if not in_list.any():
            continue
        rows = np.array([family_rows[family] for family in model.families])
        for start in range(0, k, _BLOCK_PLACES):
            block = slice(start, start + _BLOCK_PLACES)
            found = _attribute(model, ablation, lists[:, block])
            parts[rows, :, block] += found.parts
            influence[rows[:, None], ablation.entries, block] += found.influence
            drops[ablation.entries, block] += found.drops

    for user in range(len(users)):
        used = [model for model, in_list in zip(models, has_members, strict=True) if in_list[user]]
        own_rows = {family: family_rows[family] for model in used for family in model.families}
        visits = users.span(user)
        yield Explanation(
            {family: parts[row, user] for family, row in own_rows.items()},
            {family: influence[row, visits] for family, row in own_rows.items() if family != POPULARITY},
            drops[visits],
        )


def _attribute(model: SegmentModel, ablation: _Ablation, lists: Indices) -> _Attribution:
    """For (users, n) places. Those of another segment get zeros."""
    user_count = len(lists)
    like_owners = ablation.owners[user_count:]
    candidates = lists[ablation.owners]
    inputs, typical_inputs = _inputs_and_typical(model, ablation, candidates)

    scores = model.scores(ablation.histories, candidates, inputs) * model.members.take(candidates)
    whole_scores, scores_without = scores[:user_count], scores[user_count:]
    drops = whole_scores[like_owners] - scores_without

    # One call makes both comparisons: a whole history with a typical place, and with itself less one like.
    whole_inputs = inputs[ablation.owners]
    inputs[:user_count] = typical_inputs
    gains = model.family_gains(inputs, whole_inputs)
    over_typical, from_like = gains[:user_count], gains[user_count:]

    # If no family lifts a place, popularity gets its whole score.
    over_typical[..., model.families.index(POPULARITY)] += 1e-6
    parts = whole_scores[..., None] * over_typical / over_typical.sum(axis=2, keepdims=True)

    # A user's likes share each family's part in proportion to what they add to that family.
    from_all_likes = np.zeros_like(over_typical)
    np.add.at(from_all_likes, like_owners, from_like)
    like_shares = from_like / np.maximum(from_all_likes, 1e-12)[like_owners]
    influence = parts[like_owners] * like_shares
    return _Attribution(parts.transpose(2, 0, 1), influence.transpose(2, 0, 1), drops)


def _inputs_and_typical(model: SegmentModel, ablation: _Ablation, candidates: Indices) -> tuple[Floats, Floats]:
    """The candidates' inputs, (rows, n, inputs), and the mean of those of typical places, (users, 1, inputs)."""
    user_count, (row_count, width) = len(ablation.whole.visits), candidates.shape
    typical = model.typical[None]
    if row_count > LONG_HISTORY:
        inputs = model.inputs(ablation.likes, candidates)
        typical_inputs = model.inputs(ablation.whole, typical.repeat(user_count, 0))
    else:
        # For a few rows, more candidates cost less than another pass does.
        both = model.inputs(ablation.likes, np.concatenate([candidates, typical.repeat(row_count, 0)], axis=1))
        inputs = both[:, :width].copy()
        typical_inputs = both[:user_count, width:]
    return inputs, typical_inputs.mean(axis=1, keepdims=True)
