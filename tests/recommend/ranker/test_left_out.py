import numpy as np
import pytest
from numpy.testing import assert_allclose

from sightgraph.recommend.ranker.config import BlendConfig
from sightgraph.recommend.ranker.features import SEGMENTS, FeatureBuilder
from sightgraph.recommend.ranker.leave_one_out import LeftOut
from sightgraph.recommend.ranker.likes import Likes
from sightgraph.store.models import ModelFiles


@pytest.mark.parametrize("segment", SEGMENTS)
@pytest.mark.parametrize("user", ["12", "13", "148", "149"])
def test_every_feature_is_that_of_a_user_without_the_like(crowded, graph_of, segment, user):
    graph = graph_of(crowded)
    signals = FeatureBuilder(graph, BlendConfig(), ModelFiles(crowded.path).load("auto").arrays).segment(segment)
    whole = Likes.of(graph.visits.select(np.array([graph.user_indices[user]])))
    likes = LeftOut.each(whole, np.random.default_rng(0).permutation(len(whole.visits.attractions))[1:])
    candidates = np.tile(np.arange(0, 700, 23), (len(likes.visits), 1))
    found = signals.features(likes, candidates)
    for name, expected in signals.features(Likes(likes.visits), candidates).items():
        assert_allclose(found[name], expected, rtol=1e-3, atol=1e-3, err_msg=name)
