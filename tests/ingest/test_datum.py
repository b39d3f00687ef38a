"""Positions in China, from a file that does not say which map they are of."""

import numpy as np
import pytest

from sightgraph import Project
from sightgraph.core.geo import haversine_km, to_wgs84

STATED = {"Reed Pond": (34.2601, 108.9402), "Clock Gate": (34.2203, 108.9604), "Kite Hill": (34.3005, 108.9006)}


def table(points, header="name,lat,lon"):
    return "\n".join([header, *(f"{name},{north},{east}" for name, (north, east) in points.items())])


def true_points(crs):
    return {name: to_wgs84(*point, crs) for name, point in list(STATED.items())[:2]}


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("crs", ["wgs84", "gcj02", "bd09"])
def test_known_places_settle_the_system_of_the_whole_file(project, write, crs, together):
    known, unknown = write("a.csv", table(true_points(crs), "name,lat_wgs84,lon_wgs84")), write("b.csv", table(STATED))
    if together:
        report = project.import_attractions(unknown, known)[0]
    else:
        report = [project.import_attractions(each) for each in (known, unknown)][1][0]
    hill = project.show("Kite Hill")
    assert ((hill.latitude, hill.longitude), hill.position_error_meters) == (to_wgs84(*STATED["Kite Hill"], crs), None)
    assert report.mapping["crs"] == f"{crs}, as shown by 2 known places"


def test_without_evidence_a_position_is_uncertain_and_stays_so_in_an_export(project, write, caplog):
    project.import_attractions(write("a.csv", table(STATED | {"Gold Hall": (35.03, 135.72)})))
    shift = haversine_km(STATED["Reed Pond"], np.array([true_points("gcj02")["Reed Pond"]]))[0]
    assert project.show("Reed Pond").position_error_meters == round(1000 * shift) > 400
    assert project.show("Gold Hall").position_error_meters is None
    assert "those of 3 rows count as uncertain" in caplog.text
    (copy := Project("copy")).import_attractions(project.export("attractions"))
    assert copy.show("Reed Pond").position_error_meters == round(1000 * shift)


def test_an_uncertain_position_is_no_evidence_and_yields_to_a_certain_one(project, write):
    project.import_attractions(write("a.csv", table(STATED, "name,lat,lon,reviews").replace("9402", "9402,900")))
    project.import_attractions(write("b.csv", table(STATED)))
    assert project.show("Reed Pond").position_error_meters
    project.import_attractions(write("c.csv", table(true_points("gcj02"))), crs="wgs84")
    pond = project.show("Reed Pond")
    assert ((pond.latitude, pond.longitude), pond.position_error_meters) == (true_points("gcj02")["Reed Pond"], None)
    project.edit_attraction("Kite Hill", latitude=34.3)
    assert project.show("Kite Hill").position_error_meters is None


def test_a_neighbour_is_not_fused_for_standing_on_an_uncertain_spot(project, write):
    project.import_attractions(write("a.csv", "name,lat,lon\n云岭寺,34.26,108.94"), crs="wgs84")
    project.import_attractions(write("b.csv", "name,lat,lon\nGreen Dragon Temple,34.2601,108.94"))
    assert project.stats()["attractions"] == 2


def test_an_exports_certain_positions_are_not_shifted_with_its_uncertain_ones(project, write):
    project.import_attractions(write("a.csv", table(STATED)))
    project.import_attractions([{"name": "Gold Hall", "lat": 34.1, "lon": 108.8}], crs="wgs84")
    (other := Project("other")).import_attractions(write("b.csv", table(true_points("gcj02"))), crs="wgs84")
    other.import_attractions(project.export("attractions"))
    assert other.show("Gold Hall").longitude == 108.8
