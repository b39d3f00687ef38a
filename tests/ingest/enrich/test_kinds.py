import pytest

from sightgraph.core.records import Attraction
from sightgraph.ingest.cells.seasons import months_in
from sightgraph.ingest.enrich.describe import described
from sightgraph.ingest.enrich.grades import grade_in, level_of
from sightgraph.project import Project


def place(name, category="", **values):
    return described(Attraction("1", tuple(name.split("|")), tuple(filter(None, category.split("|"))), **values))


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("云岭寺", "Temple"),
        ("雲嶺山風景名勝區", "Mountain"),
        ("云岭国家森林公园(东门)", "Forest"),
        ("云岭高尔夫俱乐部", "Golf course"),
        ("น้ำตกแม่ลาน", "Waterfall"),
        ("Wat Mae Lan", "Temple"),
        ("Museum of Salt and Gardens", "Museum"),
        ("Lake View Park", "Park"),
        ("Lyric Theatre Saltby", "Theatre"),
        ("Chiesa di San Sale", "Church"),
        ("Salzmuseum", "Museum"),
        ("Храм Соли", "Temple"),
        ("Saltby Car Park", None),
        ("Palace Hotel", None),
        ("云岭文化", None),
        ("Saltby", None),
    ],
)
def test_a_missing_category_is_inferred_from_the_name(name, kind):
    found = place(name)
    assert (found.kind, found.category) == (kind, (kind,) if kind else ())
    assert found.sources.get("category") == (kind and "inferred from its name")


@pytest.mark.parametrize(
    "text", ["Saltby is a small maritime museum in the north.", "云岭是一座以盐为主题的博物馆，建于1990年。"]
)
def test_a_description_tells_the_kind_where_the_name_does_not(text):
    found = place("Saltby", description=text)
    assert (found.kind, found.sources["kind"]) == ("Museum", "inferred from its description")


@pytest.mark.parametrize(
    ("name", "category", "kind", "is_inferred"),
    [
        ("云岭山", "道观|山岳", "Mountain", False),
        ("云岭观", "山岳|道观", "Temple", False),
        ("云岭寺", "古建筑", "Temple", True),
        ("云岭山", "寺庙", "Temple", False),
        ("云岭湖", "5A景区|世界文化遗产", "Lake", True),
        ("Salt Park", "City park", "City park", False),
        ("Salt Museum", "Theatre", "Theatre", False),
    ],
)
def test_a_name_picks_or_narrows_the_main_kind_but_never_changes_a_category(name, category, kind, is_inferred):
    found = place(name, category)
    assert (found.kind, "kind" in found.inferred, "|".join(found.category)) == (kind, is_inferred, category)
    assert found.classes[0].endswith(kind)


@pytest.mark.parametrize(
    ("name", "category", "is_sight"),
    [
        ("云岭寺", "", True),
        ("云岭站南广场", "广场", False),
        ("盐博物馆(云岭店)", "博物馆", False),
        ("《云岭之夜》", "", False),
        ("云岭汤泉", "", False),
        ("云岭饭店", "历史建筑", True),
        ("Saltby Station", "", False),
        ("Salt & Co", "Restaurant", False),
        ("Salt Line", "Transportation", False),
        ("Saltby", "", None),
    ],
)
def test_sights_are_told_from_shops_shows_and_stations(name, category, is_sight):
    assert place(name, category).is_sight is is_sight


def test_traits_follow_from_the_kind_the_name_and_the_description():
    def traits(found):
        return found.indoor, found.for_children, found.evening

    assert traits(place("Saltby Aquarium")) == (True, True, None)
    assert traits(place("Saltby Night Market")) == (None, None, True)
    assert traits(place("云岭湖", description="夜景很美，不适合孩子。")) == (False, None, True)
    assert traits(place("Saltby Zoo", indoor=True, original={"for_children": ""})) == (True, None, None)


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("每年5月到9月", (5, 6, 7, 8, 9)),
        ("3-5月、十月", (3, 4, 5, 10)),
        ("12月至来年2月。", (1, 2, 12)),
        ("四季皆宜，春秋最佳。", (3, 4, 5, 9, 10, 11)),
        ("四季皆宜。8月是台风季节", tuple(range(1, 13))),
        ("四季皆宜，建议选择秋季。冬天则是中午为宜", (9, 10, 11)),
        ("Spring; in summer the early morning is best", (3, 4, 5)),
        ("4月-6月。冬季建议穿羽绒服", (4, 5, 6)),
        ("4月-6月，冬季不推荐", (4, 5, 6)),
        ("April to June. Not recommended in winter", (4, 5, 6)),
        ("All year. October is best for morning mist", (10,)),
        ("Nov to Feb; avoid April", (1, 2, 11, 12)),
        ("พฤศจิกายน - มกราคม", (1, 11, 12)),
        ("de mayo a julio", (5, 6, 7)),
        ("ask at the gate", ()),
    ],
)
def test_a_season_gives_its_months(text, months):
    assert months_in(text) == months


def test_summer_is_in_january_south_of_the_equator():
    assert place("A", best_season="Summer", latitude=-33.9, longitude=18.4).best_months == (1, 2, 12)


def test_grades_are_ordered_and_read_only_of_the_place_itself():
    levels = list(map(level_of, ["世界文化遗产", "AAAAA级", "The First Batch", "4A景区", "第七批", "3A", None]))
    assert levels == sorted(set(levels), reverse=True)
    assert (levels[0], levels[-1]) == (1, 0)
    assert grade_in("云岭寺始建于唐代，是国家4A级旅游景区。") == "4A"
    assert grade_in("云岭亭位于国家5A级景区云岭山内。") is None
    assert grade_in("A mill near the World Heritage Site.") is None
    assert level_of(grade_in("วัดริมน้ำราชวรวิหาร")) == level_of("พระอารามหลวง") == 0.6


def test_inferred_values_are_counted_and_stay_inferred_through_an_export(fill, tmp_path):
    project = fill("id,name,category,indoor\n1,Salt Museum,,\n2,Kite Hill,Park,yes")
    counts = {each.field: (each.known, each.inferred) for each in project.quality().coverage}
    assert (counts["category"], counts["indoor"]) == ((2, 1), (2, 1))
    copy = Project(tmp_path / "copy")
    copy.import_attractions([each.to_dict() for each in project.export("attractions")])
    assert copy.show("1").inferred == project.show("1").inferred >= {"category", "indoor"}
    assert (copy.show("2").indoor, "indoor" in copy.show("2").inferred) == (True, False)


def test_an_edit_outranks_what_is_inferred(fill):
    project = fill("id,name\n1,Salt Museum\n2,Rope Museum")
    project.edit_attraction("1", is_sight=False)
    project.edit_attraction("2", clear="category")
    assert (project.show("1").is_sight, project.show("2").kind, project.show("2").category) == (False, None, ())
    assert [each.attraction for each in project.recommend(category="museum")] == ["1"]


def test_a_grade_narrows_a_list_but_makes_no_places_alike(fill):
    project = fill("id,name,category,grade\n1,A,5A景区|湖泊,\n2,B,Museum,AAAAA\n3,C,Museum,4A")
    assert project.show("1").grade == "5A景区"
    assert {each.attraction for each in project.recommend(category="5A景区")} == {"1", "2"}
    assert project.related("1") == []
