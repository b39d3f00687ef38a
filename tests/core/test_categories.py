import csv
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightgraph.core.categories import Category, classify, find_category, path_of

NODES = tomllib.loads(files("sightgraph.core").joinpath("categories.toml").read_text(encoding="utf-8"))["categories"]


@pytest.mark.parametrize("label", ["museums", "博物馆", "博物館", "พิพิธภัณฑ์", "Musée", "MUSEES", "박물관", "Музей"])
def test_names_of_one_category(label):
    assert find_category(label) == Category("Museum", "博物馆", "Arts and museums")


def test_a_narrower_kind_is_not_another_name():
    assert (find_category("cathedral"), classify("cathedral")) == (None, (find_category("Church"),))


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Art Museums", "Art museum"),
        ("Railway museum", "Museum"),
        ("Museum of Gardens", "Museum"),
        ("Museum shop", "Shopping"),
        ("Musée du chocolat", "Museum"),
        ("Museo ferroviario", "Museum"),
        ("Eisenbahnmuseum", "Museum"),
        ("古墓葬", "Tomb"),
        ("滨江湿地公园", "Wetland"),
        ("Taman Hiburan", "Theme park"),
        ("place_of_worship", "Religious site"),
        ("BuddhistTemple", "Temple"),
        ("น้ำตกขนาดเล็ก", "Waterfall"),
        ("ศาสนสถาน (วัด/มัสยิด)", "Religious site"),
        ("Caves & Waterfalls", "Cave|Waterfall"),
        ("Churches and cathedrals", "Church"),
        ("Zoo-Botanical Garden", "Zoo|Botanical garden"),
        ("Theme parks / water parks", "Theme park"),
    ],
)
def test_labels_fall_under_their_head_word(label, expected):
    assert "|".join(each.en for each in classify(label)) == expected


@pytest.mark.parametrize(
    "label", ["", "5A景区", "唐山", "Car park", "Park hotel", "Beach volleyball", "Must see", "其他"]
)
def test_what_is_no_kind_of_attraction_has_no_category(label):
    assert classify(label) == ()


def test_every_category_hangs_from_the_top_and_owns_its_names():
    for en, node in NODES.items():
        category = find_category(en)
        assert (category.en, path_of(category)[0].en in ("Natural", "Cultural")) == (en, True)
        for name in filter(None, map(str.strip, (node["zh"], *node.get("names", "").split(",")))):
            assert (find_category(name), classify(name)) == (category, (category,)), name


def test_the_sample_agrees_with_the_hierarchy():
    lines = files("sightgraph.ingest.sample").joinpath("triples.csv").read_text(encoding="utf-8").splitlines()
    for head, relation, tail in csv.reader(lines):
        if head.startswith("category:"):
            category = find_category(head.removeprefix("category:"))
            assert tail == (category.zh if relation == "also_called" else f"category:{category.parent}")


@given(st.text("park of 寺山()/&_วัด", max_size=20) | st.text(max_size=12))
def test_no_category_comes_with_one_above_it(label):
    found = classify(label)
    assert not any(above in found for each in found for above in path_of(each)[:-1])
