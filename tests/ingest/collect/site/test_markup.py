import re

import pytest

from sightgraph.text.parse.hours import parse_hours


def review(author, stars=5, **values):
    return {"@type": "Review", "author": author, "reviewRating": {"ratingValue": stars}} | values


@pytest.mark.parametrize(
    ("file", "name", "values"),
    [
        ("gold_mine_en", "Museo della Guia gold mine", {"category": "Museum", "latitude": 45.9667}),
        ("walser_museum_it", "Museo Antica Casa Walser", {"category": "Museum", "city": "Macugnaga"}),
        ("vouvray_es", "Degustación de vinos en Vouvray", {"country": "FR", "city": "Vouvray"}),
    ],
)
def test_a_real_page_gives_one_attraction(serve, walk, shared_data, file, name, values):
    site = serve({"/": (shared_data / f"sources/jsonld_{file}.html").read_bytes()})
    [row] = walk(site, max_depth=0).attractions
    assert row["name"].startswith(name)
    assert row.items() >= values.items()


def test_the_three_syntaxes_of_the_standards_examples_agree(serve, walk, shared_data):
    text = (shared_data / "sources/schemaorg_tourism_examples.txt").read_text(encoding="utf-8")
    found = {}
    for example in text.split("TYPES:")[1:]:
        syntaxes = re.split(r"(?m)^(?:MICRODATA|RDFA|JSON):", example)[1:]
        if "#eg-0438" in example:  # Its RDFa closes the attraction before the address.
            del syntaxes[1]
        crawls = [walk(serve({"/": each})).attractions for each in (*syntaxes, "".join(syntaxes))]
        fields = ("city", "category", "opening_hours", "price")
        rows = [[[row.get(field) for field in fields] for row in rows] for rows in crawls]
        assert rows == [rows[0]] * len(rows), example[:40]
        found |= {row["name"]: row for row in crawls[-1]}
    assert len(found) == 8, "The Falles is an event"
    assert found["Hyde Park"]["price"] == "free"
    assert found["Bodegas Protos"]["opening_hours"] == "Mo,Tu,We,Th,Fr 10:00-13:00,16:30-18:00"


def test_references_offers_and_scales_are_resolved_and_nothing_else_is_passed_on(serve, walk, page):
    graph = [
        {
            "@id": "#place",
            "@type": ["TouristAttraction", "https://schema.org/AmusementPark"],
            "name": {"@value": "Fun &amp; Games", "@language": "en"},
            "address": {"@id": "#address"},
            "geo": {"latitude": "43,371", "longitude": -8.4},
            "image": [{"@type": "ImageObject", "name": "Gate", "url": "gate.jpg"}],
            "offers": [{"name": "Child", "price": 5}, {"name": "Adult", "price": "12.50", "priceCurrency": "EUR"}],
            "aggregateRating": {"ratingValue": "100", "bestRating": "100", "ratingCount": 7},
            "sameAs": ["https://www.wikidata.org/wiki/Q42"],
            "touristType": "Families",
        },
        {"@id": "#address", "addressLocality": "Vigo", "addressCountry": {"@type": "Country", "name": "Spain"}},
        review("Ann", itemReviewed={"@id": "#place"}, reviewRating={"ratingValue": 5.5, "bestRating": 10}),
        {"@type": "Hotel", "name": "Inn", "review": review("Bob")},
        review("Bob", itemReviewed={"@type": "Restaurant", "name": "Fun & Games"}),
        *({"@type": [kind, "TouristAttraction"], "name": kind} for kind in ("Restaurant", "Product", "MusicEvent")),
    ]
    site = serve({"/fun": page({"@graph": graph})})
    found = walk(site, "/fun")
    assert found.attractions == [
        {"id": f"{site.name}/fun", "name": "Fun & Games", "category": "Amusement park", "city": "Vigo"}
        | {"country": "Spain", "latitude": 43.371, "longitude": -8.4, "price": 12.5, "currency": "EUR", "rating": 5}
        | {"review_count": "7", "image": f"{site.url}/gate.jpg", "wikidata": "Q42"}
    ]
    assert [each["rating"] for each in found.reviews] == [3]


def test_specifications_of_hours_add_up(serve, walk, sight):
    hours = [
        {"dayOfWeek": ["Monday", "https://schema.org/Tuesday"], "opens": "09:00:00", "closes": "12:00:00"},
        {"dayOfWeek": "Monday", "opens": "14:00", "closes": "18:00"},
        {"dayOfWeek": {"@id": "https://schema.org/Saturday"}, "opens": "20:00", "closes": "02:00"},
        {"dayOfWeek": "Sunday"},
        {"opens": "00:00", "closes": "00:00", "validFrom": "2030-12-24", "validThrough": "2030-12-26"},
    ]
    text = walk(serve({"/": sight("A", openingHoursSpecification=hours)})).attractions[0]["opening_hours"]
    assert parse_hours(text).startswith(
        "Mo 09:00-12:00,14:00-18:00; Tu 09:00-12:00; Sa 20:00-02:00; Su off; 2030 Dec 24-2030 Dec 26"
    )


def test_broken_markup_is_noted_and_sloppy_markup_read(serve, walk, sight):
    script = '<script type="application/ld+json">{}</script>'.format
    sloppy = script('//<![CDATA[\n{"@type": "Zoo", "name": "B",}\n//]]>')
    odd = sight("A", geo=[None, 3], address=[[]], review=["fine", {"author": {}}], offers="x", url={}, image=7)
    found = walk(serve({"/": script('{"name": ') + script("[" * 9999) + sloppy + odd}))
    assert found.names == ["A", "B"]
    assert found.notes == "passed over markup that cannot be read on 1 page: /."


def test_one_place_on_many_pages_is_one_attraction_with_all_its_reviews(serve, walk, page, sight):
    listing = {"@type": "ItemList", "itemListElement": [{"item": {"@type": "Museum", "name": "Tower", "url": "/t"}}]}
    others = "/t?page=2", "/reviews/9", "/de/t"
    site = serve(
        {
            "/": page(listing, links=["/t"]),
            "/t": sight("Bell Tower", *others, review=[review("Ann"), review("Bob")], **{"@id": "/t#it"}),
            "/t?page=2": sight("Bell Tower", review=[review("Bob"), review("Cy", datePublished="2 days ago")]),
            "/reviews/9": page(review("Di", itemReviewed={"@id": "/t#it"}, datePublished="31/05/2024")),
            "/de/t": page({"@type": "Museum", "@id": "/t#it", "name": "Glockenturm"}, language="de"),
        }
    )
    found = walk(site)
    [row] = found.attractions
    assert row["id"] == f"{site.name}/t"
    assert {row["name"], *row["names"].split("|")} == {"Bell Tower", "Glockenturm", "Tower"}
    assert len({each["user"] for each in found.reviews}) == len(found.reviews) == 4
    assert {each["time"] for each in found.reviews} == {None, "2024-05-31T00:00:00"}
    assert "such as '2 days ago'" in found.notes


def test_namesakes_and_places_with_a_templates_id_stay_apart(serve, walk, page, sight):
    template = {"@id": "/#place", "url": "/"}
    towns = [("Old Town", "Riga"), ("Old Town", "Tallinn"), ("Castle", "Riga")]
    pages = {
        f"/{at}": sight(name, address={"addressLocality": city}, **template) for at, (name, city) in enumerate(towns)
    }
    site = serve(pages | {"/": page(links=pages)})
    assert [row["id"] for row in walk(site).attractions] == [site.name + path for path in pages]


def test_ids_of_listed_places_do_not_depend_on_their_page(serve, walk, page):
    a, b, c = ({"@type": "Park", "name": name} for name in "ABC")
    site = serve({"/": page([a, b])})
    before = {row["id"] for row in walk(site).attractions}
    site.pages = {"/": page([c, a], links=["/2"]), "/2": page([b, c])}
    assert before < {row["id"] for row in walk(site).attractions}


@pytest.mark.parametrize(
    ("name", "encoding", "header", "head"),
    [
        ("故宫博物院", "gbk", "; charset=gb2312", ""),
        ("故宫博物院", "gbk", "", '<meta charset="GBK">'),
        ("北京故宫博物院是中国最大的古代文化艺术博物馆", "gbk", "", ""),
        ("วัดพระแก้ว", "tis-620", "; charset=TIS-620", ""),
        ("วัดพระแก้ว", "tis-620", "", '<meta http-equiv="Content-Type" content="text/html; charset=windows-874">'),
    ],
)
@pytest.mark.parametrize(
    "markup",
    [
        '<p itemscope itemtype="http://schema.org/Museum"><b itemprop="name">{}</b></p>',
        '<p vocab="http://schema.org/" typeof="Museum"><b property="name">{}</b></p>',
    ],
)
def test_pages_in_older_encodings(serve, walk, name, encoding, header, head, markup):
    body = f"<html><head>{head}</head><body>{markup.format(name)}</body></html>".encode(encoding)
    assert walk(serve({"/": (200, {"Content-Type": f"text/html{header}"}, body)})).names == [name]


def test_pseudonyms_are_stable_in_a_project_and_no_name_reaches_its_folder(serve, walk, sight, project, tmp_path):
    reviews = [review({"name": "Zelda Quill", "url": "/u/Zelda"}), review("Yorick Vane"), review("Anonymous")]
    profiles = '<a href="/u/Zelda">Profile</a><a href="/u/Yorick">Yorick Vane</a>'
    site = serve({"/": sight("A", "/b", review=reviews) + profiles, "/b": (500, {}, "")})
    assert walk(site).error
    files = [path.read_bytes() for path in project.path.rglob("*") if path.is_file()]
    assert any(b"visitor-" in each for each in files)
    assert not any(re.search(rb"(?i)zelda|yorick", each) for each in files)

    def users(**options):
        return {each["user"] for each in walk(site, allow_failed=1, **options).reviews}

    assert users() == users()
    assert len(users()) == 3
    assert users() & users(folder=tmp_path / "other") == {None}
    assert (project.path / "pseudonyms.key").stat().st_mode & 0o077 == 0
