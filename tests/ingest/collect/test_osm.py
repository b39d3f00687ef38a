import json

import pytest

LA_PAZ = "--bbox=-68.25,-16.6,-68.0,-16.4"


def node(number, latitude, longitude, **tags):
    return {"type": "node", "id": number, "lat": latitude, "lon": longitude, "tags": tags}


def boundary(number, level, name, box=None, outlined=False, **tags):
    tags |= {"boundary": "administrative", "admin_level": str(level), "name": name}
    found = {"type": "relation", "id": number, "tags": tags}
    if box:
        west, south, east, north = box
        found["bounds"] = {"minlat": south, "minlon": west, "maxlat": north, "maxlon": east}
    if outlined:
        # A triangle in two ways that run against each other: the box's north-east half is outside.
        ways = [(south, west), (south, east), (north, west)], [(south, west), (north, west)]
        lines = [[{"lat": latitude, "lon": longitude} for latitude, longitude in way] for way in ways]
        found["members"] = [{"type": "way", "role": "outer", "geometry": line} for line in lines]
    return found


XIAN_BOX = 107.6, 33.7, 109.8, 34.8
PLACES = [
    node(1, 34.26, 108.94, place="city", name="西安市", **{"name:en": "Xi'an", "name:de": "Xi'an", "name:ko": "시안"}),
    boundary(10, 5, "西安市", XIAN_BOX),
    boundary(11, 6, "西安区", (125.0, 42.9, 125.2, 43.1), **{"name:en": "Xi'an"}),
]
BOUNDARIES = [
    boundary(10, 5, "西安市", **{"name:en": "Xi'an"}),
    boundary(20, 4, "陕西省", **{"name:en": "Shaanxi"}),
    boundary(21, 6, "雁塔区", (108.9, 34.2, 109.0, 34.3), outlined=True),
]
PAGODA_TAGS = {"name:en": "Giant Wild Goose Pagoda", "tower:type": "pagoda", "wikimedia_commons": "File:A b.jpg"}
SIGHTS = [
    node(
        100, 34.2198, 108.9594, name="大雁塔", tourism="attraction", wikidata="Q9000100", charge="25 CNY", **PAGODA_TAGS
    ),
    node(101, 34.2199, 108.9595, name="大雁塔", tourism="attraction", wikidata="Q9000100", start_date="0652"),
    {
        "type": "way",
        "id": 100,
        "center": {"lat": 34.29, "lon": 108.99},
        "tags": {"name": "大明宫", "historic": "ruins", "fee": "no", "opening_hours": "Mo-Su 08:30-18:00", "ref": "7"},
    },
    node(102, 34.26, 108.93, name="清真大寺", amenity="place_of_worship", religion="muslim", wikidata="Q9000106"),
    node(103, 34.26, 108.95, name="小教堂", amenity="place_of_worship", religion="christian"),
    node(104, 34.26, 108.96, name="人民大厦", tourism="hotel", historic="building"),
    node(105, 34.26, 108.97, name="老饭庄", tourism="attraction", amenity="restaurant"),
    node(106, 34.26, 108.98, name="老火车站", historic="yes", railway="station"),
    node(107, 34.26, 108.99, name="导览图", tourism="information", historic="memorial"),
    node(108, 34.27, 108.99, tourism="viewpoint"),
]


@pytest.fixture
def overpass(service):
    def overpass(sights=SIGHTS, places=PLACES, boundaries=BOUNDARIES):
        def answer(fields):
            query = fields["data"]
            return {"elements": boundaries if "is_in" in query else sights if "nwr" in query else places}

        return service(answer)

    return overpass


def test_a_city_gives_its_sights_with_their_areas(collected, overpass, project):
    server = overpass()
    rows = collected("osm", server, "Xi'an")
    assert "relation(10);map_to_area->.place;" in server.asked[1].fields["data"]
    assert {name: (row["id"], row["category"], row["district"]) for name, row in rows.items()} == {
        "Giant Wild Goose Pagoda": ("node/100", ["Pagoda"], "雁塔区"),
        "大明宫": ("way/100", ["Archaeological site"], None),
        "清真大寺": ("node/102", ["Mosque"], "雁塔区"),
    }
    assert {(row["country"], row["province"], row["city"]) for row in rows.values()} == {("China", "Shaanxi", "Xi'an")}
    pagoda, palace = rows["Giant Wild Goose Pagoda"], rows["大明宫"]
    fields = "latitude", "longitude", "price", "currency", "dynasty", "wikidata"
    assert [pagoda[field] for field in fields] == [34.2198, 108.9594, 25, "CNY", ["唐"], "Q9000100"]
    assert pagoda["image"].endswith("/Special:FilePath/A_b.jpg")
    assert (palace["price"], palace["osm_page"]) == (0, "https://www.openstreetmap.org/way/100")
    assert "08:30-18:00" in palace["opening_hours"]
    assert "ref" not in palace
    [source] = project.sources()
    assert source.name == "osm relation/10"
    assert source.credit == "© OpenStreetMap contributors, https://www.openstreetmap.org/copyright (ODbL-1.0)"


def test_a_box_takes_its_city_from_the_boundaries_or_the_option(collected, overpass):
    server = overpass()
    assert collected("osm", server, "--bbox", "108.9,34.2,109,34.3", "--language", "zh")["大雁塔"]["city"] == "西安市"
    assert "(34.2000000,108.9000000,34.3000000,109.0000000)" in server.asked[0].fields["data"]
    assert collected("osm", server, "--bbox", "108.9,34.2,109,34.3", "--city", "Changan")["大明宫"]["city"] == "Changan"


def test_a_town_without_a_boundary_is_searched_around_its_point_and_not_its_province(collected, overpass):
    server = overpass(
        places=[node(2, 34.25, 108.95, place="town", name="Chang"), boundary(3, 4, "Chang", XIAN_BOX)], boundaries=[]
    )
    assert collected("osm", server, "Chang")["大明宫"]["city"] == "Chang"
    assert "(around:4000,34.2500000,108.9500000)" in server.asked[1].fields["data"]


def test_equal_namesakes_are_listed_and_an_id_settles_it(cli, overpass):
    towns = [
        node(2, 42.1, -72.59, place="city", name="Springfield"),
        node(3, -43.3, 171.9, place="town", name="Springfield"),
    ]
    code, _, err = cli("collect", "osm", "Springfield", *overpass(places=towns).options)
    assert code == 1
    assert "node/2  Springfield, city in US at 42.10,-72.59\n  node/3  Springfield, town in NZ" in err
    server = overpass(places=towns[:1])
    assert cli("collect", "osm", "node/2", *server.options).code == 0
    assert server.asked[0].fields["data"].endswith("node(2);out body;")


def test_a_name_stays_text(cli, overpass):
    server = overpass(places=[])
    assert cli("collect", "osm", 'A"];out;\\', *server.options).code == 1
    assert 'node["name"="A\\"];out;\\\\"]["place"' in server.asked[0].fields["data"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"elements": SIGHTS[:1], "remark": 'runtime error: Query timed out in "query" at line 3'}, "did not finish"),
        ({"elements": []}, "has no sights"),
    ],
)
def test_a_partial_or_empty_reply_leaves_the_last_collection(cli, collected, overpass, reply, cause):
    server = overpass()
    before = collected("osm", server, "Xi'an")
    server.faults[5] = reply
    outcome = cli("collect", "osm", "Xi'an", "--refresh", *server.options)
    assert (outcome.code, cause in outcome.err) == (1, True)
    assert collected("osm", server, "Xi'an") == before


def test_a_bad_row_is_skipped_and_reported(cli, overpass):
    odd = [
        node(1, 34.2, 108.9, name="Half \ud83d", tourism="zoo"),
        node(2, 34.2, 109, name="Debt", tourism="zoo", charge="-5"),
    ]
    outcome = cli("collect", "osm", "Xi'an", "--format", "json", *overpass(SIGHTS + odd).options)
    [report] = json.loads(outcome.out)
    assert (report["rows"], len(report["skipped"])) == (4, 1)
    assert "Skipped" in outcome.err


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["Xi'an", LA_PAZ],
        ["--bbox", "34.2,108.9,34.3,109"],
        ["--bbox", "1,2,nan,4"],
        ["--bbox", "1,2,3"],
        ["Xi'an", "--language", "en.example.org/"],
        ["Xi'an", "--contact", "a\nb"],
        ["Xi'an", "--limit", "0"],
    ],
)
def test_a_wrong_call_asks_nothing(cli, overpass, arguments):
    server = overpass()
    assert (cli("collect", "osm", *arguments, *server.options).code, server.asked) == (2, [])


def test_the_environment_gives_endpoint_and_contact(project, overpass, monkeypatch):
    server = overpass()
    monkeypatch.setenv("SIGHTGRAPH_OSM_ENDPOINT", server.url)
    monkeypatch.setenv("SIGHTGRAPH_CONTACT", "me@example.org")
    assert project.collect("osm", bbox=(108.9, 34.2, 109, 34.3), delay=0)[0].rows == 3
    assert "me@example.org" in server.asked[0].headers["User-Agent"]


def test_the_real_reply_for_la_paz(collected, service, shared_data):
    body = (shared_data / "sources/overpass_la_paz.json").read_bytes()
    rows = collected("osm", service(lambda _: body), LA_PAZ)
    assert len(rows) == 39
    assert not {"Hotel Milton", "Avión"} & rows.keys()
    assert {(row["country"], row["city"]) for row in rows.values()} == {("Bolivia", "La Paz")}
    assert rows["Witches' Market"]["names"] == ["Witches' Market", "Mercado de las Brujas", "마녀 시장"]
    assert rows["Witches' Market"]["category"] == ["Market"]


def test_the_real_tags_of_cappadocia(collected, overpass, shared_data):
    elements = []
    for feature in json.loads((shared_data / "sources/overpass_nevsehir.geojson").read_bytes())["features"]:
        kind, number = feature["properties"]["@id"].split("/")
        centre = dict(zip(("lon", "lat"), feature["geometry"]["coordinates"], strict=True))
        elements.append({"type": kind, "id": number, "center": centre, "tags": feature["properties"]})
    rows = collected("osm", overpass(elements, boundaries=[]), "--bbox", "34,38,36,40", "--city", "Nevşehir")
    assert len(rows) > 100
    assert all(row["category"] for row in rows.values())
    assert sum(bool(row["wikidata"]) for row in rows.values()) > 30


def test_a_collection_that_reaches_the_limit_retires_nothing(cli, overpass, project):
    for limit in 100, 1:
        assert cli("collect", "osm", "Xi'an", "--limit", limit, *overpass().options).code == 0
        assert project.stats()["attractions"] == 3
