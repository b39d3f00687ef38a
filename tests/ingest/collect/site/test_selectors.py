import re
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[4] / "docs/guides/crawling.md"


def comments(*reviews, more=None):
    items = "".join(
        f'<div class="review"><a class="author" href="/u/{user}">{user}</a><i class="stars s{stars}"></i>'
        f"<time>03/04/2024</time><p>Fine</p></div>"
        for user, stars in reviews
    )
    return items + (f'<a class="more" href="{more}">More</a>' if more else "")


def test_the_guides_file_follows_paged_lists_and_paged_reviews(serve, walk):
    selectors = re.search(r"```toml\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    tower = """<h1> Bell
        Tower </h1><a class="tag">Tower</a><a class="tag">Museum</a><dl><dt>Price</dt><dd>30元</dd></dl>
        <div class="photo"><img src="t.jpg"></div><div class="about"><p>Old &amp; tall.</p><p>Loud.</p></div>"""
    site = serve(
        {
            "/list": '<ul class="sights"><a href="/t">T</a></ul><a class="next" href="?p=2">2</a><a href="/ad">Ad</a>',
            "/list?p=2": '<ul class="sights"><a href="/w">W</a><a href="/x">X</a></ul><a class="next" href="?">1</a>',
            "/t": tower + comments(("Ann", 10), more="/r?of=t&p=2"),
            "/r?of=t&p=2": comments(("Bob", 1), more="/r?of=t&p=3"),
            "/r?of=t&p=3": comments(("Cy", 10)),
            "/w": "<h1>Wall</h1>" + comments(("Ann", 1)),
            "/x": "<p>Are you a robot?</p>",
        }
    )
    found = walk(site, "/list", selectors, max_depth=1)
    assert found.attractions[0] == {
        **{"id": f"{site.name}/t", "name": "Bell Tower", "category": "Tower|Museum", "city": "Xi'an", "price": "30元"},
        **{"description": "Old & tall.\nLoud.", "image": f"{site.url}/t.jpg"},
    }
    ratings = sorted((each["attraction"][-1], each["rating"]) for each in found.reviews)
    assert ratings == [("t", 1), ("t", 5), ("t", 5), ("w", 1)]
    assert len({each["user"] for each in found.reviews}) == 3
    assert {each["time"] for each in found.reviews} == {"2024-04-03T00:00:00"}
    assert found.notes == "the selector of the name matches nothing on 1 page: /x."
    assert "/ad" not in site.asked


def test_a_list_may_hold_the_attractions_itself(serve, walk):
    site = serve({"/": '<li id="1">Park</li><li id="2">Park</li><a href="/2">2</a>', "/2": '<li id="1">Park</li>'})
    selectors = "[list]\nnext = 'a'\n[attraction]\neach = 'li'\nid = './@id'\nname = 'li::text'"
    assert [row["id"] for row in walk(site, selectors=selectors).attractions] == [f"{site.name}/#{at}" for at in "12"]


def test_without_a_list_all_links_are_followed(serve, walk):
    site = serve({"/": '<a href="/a">A</a>', "/a": '<h1 class="sight">A</h1><a href="/b">B</a>', "/b": "<h1>Jobs</h1>"})
    assert walk(site, selectors="[attraction]\nname = 'h1.sight'").names == ["A"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[attraction]\nname = h1", "is not TOML: Invalid value (at line 2"),
        ("name = 'h1'", "'name' is no section"),
        ("", "[attraction]: name is missing"),
        ("[attraction]\nname = 'h1'\nadress = 'p'", "there is no key 'adress'. Did you mean address?"),
        ("[attraction]\nname = 'h1['", "[attraction] name: 'h1[' is no CSS or XPath selector"),
        ("[attraction]\nname = '//h1['", "is no CSS or XPath selector"),
        ("[attraction]\nname = 'h1::txt'", "is no CSS or XPath selector"),
        ("[attraction]\nname = 3", "give a selector in quotes"),
        ("[attraction]\nname = { selector = 'h1', pattern = '(' }", "is no regular expression"),
        ("[attraction]\nname = 'h1'\nbest_rating = 'ten'", "use the top of the scale"),
        ("[attraction]\nname = 'h1'\n[reviews]\nuser = 'b'", "[reviews]: each is missing"),
        ("[attraction]\nname = 'h1'\n[list]\nnext = 'a'", "[list]: links is missing"),
        (b"\xff\xfe[", "save it as UTF-8"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_any_request(serve, cli, write, text, message):
    site = serve({})
    outcome = cli("collect", "site", site.url, "--selectors", write("site.toml", text))
    assert (outcome.code, site.asked) == (2, [])
    assert "site.toml" in outcome.err
    assert message in outcome.err
