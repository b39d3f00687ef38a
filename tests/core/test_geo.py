import numpy as np
import pytest

from sightgraph.core.geo import haversine_km, to_wgs84


def test_distances_on_the_sphere():
    ends = np.array([[0, 1], [90, 0], [0, 180], [np.nan, np.nan]])
    np.testing.assert_allclose(haversine_km((0, 0), ends), [111.195, 10007.56, 20015.11, np.nan], rtol=1e-5)


@pytest.mark.parametrize(("crs", "point"), [("gcj02", (39.916404, 116.410244)), ("bd09", (39.922700, 116.416627))])
def test_chinese_map_offsets_are_undone(crs, point):
    assert to_wgs84(*point, crs) == pytest.approx((39.915, 116.404), abs=2e-5)


def test_places_abroad_are_not_shifted():
    assert to_wgs84(41.89, 12.49, "gcj02") == (41.89, 12.49)
