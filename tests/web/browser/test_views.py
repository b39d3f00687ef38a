"""A walk through each view. One module, so that they share a browser."""

import re

import pytest
from playwright.sync_api import expect

TRIP = "/trip?city=Xi'an&start=2027-05-04&days=1"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def names_in(page, selector):
    return page.locator(f"{selector} h3").all_inner_texts()


def changing(changes):
    """Passes a request on, and changes some keys of the reply."""
    return lambda route: route.fulfill(json=route.fetch().json() | changes)


def test_likes_change_the_list_and_the_map_and_are_kept(visit, settled, audit):
    page = settled(visit("/"))
    press(page, "Xi'an")
    expect(page.locator("h1")).to_have_text("What to see in Xi'an")
    popular = names_in(settled(page), ".card")
    expect(page.locator(".reasons li").first).to_have_text(re.compile(r"^Popular: liked by \d+ travellers$"))
    press(page, "Want to go: Terracotta Warriors")
    expect(page.get_by_role("heading", name="For you")).to_be_visible()
    personal = names_in(settled(page), ".card")
    assert "Terracotta Warriors" in set(popular) - set(personal)
    assert page.locator(".pin .label").all_text_contents() == [*personal, "Terracotta Warriors"]
    expect(page.locator(".reasons").first).to_contain_text("Terracotta Warriors")
    assert page.evaluate("document.activeElement.ariaLabel").startswith("Want to go: ")
    audit(page)

    press(page, f"Not for me: {personal[0]}")
    assert personal[0] not in names_in(settled(page), ".card")
    press(page, "Undo")
    assert names_in(settled(page), ".card") == personal
    page.reload()
    assert names_in(settled(page), ".card") == personal


def test_a_page_says_what_has_closed_and_shows_no_raw_values(visit, settled):
    page = settled(visit("/attraction?id=shut"))
    expect(page.locator(".hero .badge")).to_have_text("Permanently closed")
    expect(page.locator(".hero").get_by_role("link", name="Add to my trip")).to_have_count(0)
    expect(page.locator(".facts").first).to_contain_text("Boat: ¥78起")
    expect(page.locator(".facts").first).to_contain_text("2 days")
    page = settled(visit("/attraction?id=unpriced"))
    expect(page.locator(".facts").first).to_contain_text("TicketUnknown")


def test_filters_are_in_the_address_and_an_empty_list_offers_a_way_out(visit, settled):
    page = settled(visit("/?city=Beijing", likes=["no-longer-there"]))
    page.get_by_label("Price").select_option(label="Free")
    page.get_by_label("Category").select_option("Museum")
    page.goto(settled(page).url)
    cards = settled(page).locator(".card").all_inner_texts()
    assert cards
    assert all("Free" in card and "Museum" in card for card in cards)
    page.get_by_label("Category").select_option("Great Wall")
    press(page, "Clear the filters")
    expect(page.locator(".card")).to_have_count(12)


def test_the_keyboard_finds_an_attraction_with_its_facts_and_related_sights(visit, settled, audit):
    page = settled(visit("/"))
    page.get_by_role("combobox", name="A place, a city or a wish").fill("forbiden city")
    expect(page.get_by_role("option", name="Forbidden City", selected=True)).to_be_visible()
    page.keyboard.press("Enter")
    expect(page).to_have_title("Forbidden City · sightgraph")
    for words in "Apr–Oct Tue–Sun 08:30–17:00", "¥60", "Source: Sample: model-written", "From the same period":
        expect(page.locator("main")).to_contain_text(words)
    expect(page.locator(".hero .badge")).to_have_text(re.compile("(Open|Closed) now"))
    audit(page)
    press(page, "Want to go")
    page.go_back()
    expect(page.locator(".picks")).to_contain_text("Forbidden City")


def test_the_graph_draws_a_reason_and_unfolds_a_hub(visit, settled, audit):
    page = settled(visit("/?city=Xi'an", likes=["terracotta-warriors"]))
    name, reason = names_in(page, ".card")[0], page.locator(".reasons li").first.inner_text()
    page.get_by_role("link", name=f"Why: {name}").click()
    expect(page.locator(".paths li").first).to_contain_text(reason)
    expect(page.locator(".paths .chip").first).to_have_text("Terracotta Warriors")
    press(page.locator(".links"), "Xi'an")
    expect(page.locator(".details h2")).to_have_text("Xi'an")
    sights = page.locator(".links > div", has=page.get_by_text("sights", exact=True))
    folded = int(sights.locator(".folded").inner_text().split()[0])
    sights.locator(".folded").press("Enter")
    expect(sights.locator(".folded")).to_have_text(f"{folded - 6} more")
    page.reload()
    expect(sights.locator(".folded")).to_have_text(f"{folded - 6} more")
    page.go_back()
    expect(sights.locator(".folded")).to_have_text(f"{folded} more")
    audit(page)
    page.get_by_role("combobox", name="Find a path").fill("Wat Pho")
    page.get_by_role("option", name="Wat Pho").first.click()
    expect(page.locator("h1")).to_have_text("From Xi'an to Wat Pho")
    expect(page.locator(".paths li").first.locator(".chip").last).to_have_text("Wat Pho")


def test_the_graph_wraps_a_long_label(visit, settled):
    page = settled(visit("/graph?entity=terracotta-warriors"))
    expect(page.locator(".drawing .selected text")).to_have_text(["Terracotta", "Warriors"])


def test_the_graph_zooms_pans_and_drags(visit, settled):
    page = settled(visit("/graph?entity=forbidden-city"))
    node, other = (page.locator(".drawing .node", has_text=name).locator("circle") for name in ("Ming", "Qing"))

    def moves(x, y):
        """How far right each of the two goes, when the mouse drags from this point."""
        before = [each.bounding_box()["x"] for each in (node, other)]
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 40, y, steps=2)
        page.mouse.up()
        return [each.bounding_box()["x"] - was for each, was in zip((node, other), before, strict=True)]

    width = node.bounding_box()["width"]
    press(page, "Zoom out")
    box, canvas = node.bounding_box(), page.locator(".canvas").bounding_box()
    assert box["width"] == pytest.approx(width / 1.3, rel=0.02)
    assert moves(box["x"] + 5, box["y"] + 5) == pytest.approx([40, 0], abs=2)
    assert moves(canvas["x"] + 5, canvas["y"] + 5) == pytest.approx([40, 40], abs=2)
    expect(page.locator(".details h2")).to_have_text("Forbidden City")
    node.click()
    expect(page.locator(".details h2")).to_have_text("Ming dynasty")
    page.set_viewport_size({"width": page.viewport_size["width"] // 2, "height": 900})
    for each in page.locator(".drawing .node circle").all():
        expect(each).to_be_in_viewport()


def test_scraped_texts_are_folded_and_remarks_on_hours_are_translated(visit):
    hours = 'Apr-Oct 08:30-17:00 open "last entry 16:00"; Nov-Mar 08:30-16:30 open "last entry 16:00"; Mo off'
    scraped = {"opening_hours": hours, "price": None, "original": {"price": "{'票': ['¥125起']}" * 4}}
    replies = {"**/api/attractions/*": changing(scraped | {"description": "很长的介绍。" * 200})}
    page = visit("/attraction?id=forbidden-city", locale="zh-CN", replies=replies)
    assert page.locator(".facts dd").first.inner_text().splitlines()[1:4] == [
        "11月–3月 08:30–16:30",
        "停止入场 16:00",
        "周一 不开放",
    ]
    expect(page.get_by_text("¥125起")).to_have_count(0)
    folded = page.locator(".description").bounding_box()["height"]
    press(page, "显示更多")
    assert page.locator(".description").bounding_box()["height"] > 2 * folded


def test_a_traveller_reads_errors_in_chinese(visit, faults):
    page = visit("/trip?city=Beijing&start=1900-01-01", locale="zh-CN")
    expect(page.get_by_role("alert")).to_have_text("未能完成请另选一个出发日期。重试")
    page.goto("/graph?entity=qqqq")
    expect(page.get_by_role("alert")).to_have_text("未能完成链接中的内容不存在，或已被移除。重试")
    faults[:] = [each for each in faults if not each.startswith("Failed to load resource")]


def test_a_replica_offers_only_what_it_can_do(visit, settled):
    page = settled(visit("/owner/upload", owner=True, replies={"**/api/overview*": changing({"read_only": True})}))
    assert page.locator(".tabs a").all_inner_texts() == ["Discover", "Trip", "Ask", "Graph"]
    expect(page.locator("main")).to_contain_text("How complete the catalogue is")
    assert page.locator("main :is(a, input)").count() == 0


def test_a_trip_keeps_a_pinned_stop_drops_a_removed_one_and_exports(visit, settled, audit):
    page = settled(visit(TRIP))
    first, *_, last = stops = names_in(page, ".stop")
    assert page.locator(".pin .label").all_text_contents()[1:] == stops
    press(page, f"Pin to this day: {last}")
    press(settled(page), f"Remove from the trip: {first}")
    stops = names_in(settled(page), ".stop")
    assert (first in stops, last in stops) == (False, True)
    assert re.search("pin=1.*avoid=", page.url)
    audit(page)
    with page.expect_download() as saved:
        press(page, "GPX")
    assert all(name in saved.value.path().read_text(encoding="utf-8") for name in stops)
    page.emulate_media(media="print")
    expect(page.locator("form")).to_be_hidden()
    expect(page.locator(".timeline")).to_be_visible()


def test_a_stop_moves_to_another_day_and_the_trip_says_what_changed(visit, settled, audit):
    page = settled(visit("/trip?city=Beijing&start=2027-05-04&days=2&pace=packed", likes=["jingshan-park"]))
    stops, (first, *_) = names_in(page, ".stop"), names_in(page, ".day:first-of-type .stop")
    assert "Jingshan Park" in stops
    page.get_by_label(f"Move to another day: {first}").select_option("2")
    expect(page.locator(".notice.good")).to_contain_text(f"{first} moves from day 1 to day 2.")
    moved = names_in(settled(page), ".day:last-of-type .stop")
    assert first in moved
    audit(page)
    page.reload()
    assert names_in(settled(page), ".day:last-of-type .stop") == moved


def test_a_stop_stays_if_it_is_closed_on_the_other_day(visit, settled):
    page = settled(visit("/trip?city=Beijing&start=2027-05-09&days=2&must=forbidden-city"))
    stops = names_in(page, ".stop")
    page.get_by_label("Move to another day: Forbidden City").select_option("2")
    expect(page.locator("#toast")).to_contain_text("is closed on day 2")
    assert names_in(settled(page), ".stop") == stops


def test_a_server_without_the_planner_says_how_to_add_it(visit):
    page = visit(TRIP, replies={"**/api/overview*": changing({"can_plan": False})})
    expect(page.locator(".state")).to_contain_text("the extra “plan”")


def test_an_answer_links_to_its_place_and_can_be_followed_up(visit, audit):
    page = visit("/ask?q=When+is+the+Forbidden+City+open")
    expect(page.locator(".answer")).to_contain_text("08:30")
    press(page, "How much does it cost?")
    expect(page.locator(".answer").nth(1)).to_contain_text("60")
    audit(page)
    page.locator(".answer a").last.click()
    expect(page.locator("h1")).to_have_text("Forbidden City")
    page.go_back()
    expect(page.locator(".answer")).to_have_count(2)


def test_a_follow_up_narrows_the_last_list_also_after_a_reload(visit):
    page = visit("/ask?q=museums+in+Beijing")
    expect(page.locator(".answer")).to_contain_text("Museum, in Beijing")
    page.reload()
    expect(page.locator(".answer")).to_have_count(1)
    page.locator("input[name=question]").fill("Which of them are free?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").nth(1)).to_contain_text("Museum, in Beijing, free")


def test_a_phone_gets_chinese_and_a_map_at_a_tap(visit, audit):
    page = visit("/?city=Beijing", width=390, locale="zh-CN")
    expect(page.locator("h1")).to_have_text("北京有什么值得去")
    audit(page)
    press(page, "地图")
    expect(page.locator(".pin").first).to_be_in_viewport()
    press(page, "English")
    expect(page.locator("h1")).to_have_text("What to see in Beijing")


def test_a_failure_can_be_retried_and_a_wrong_address_is_explained(visit, faults):
    page = visit("/", replies={"**/api/recommendations*": lambda route: route.abort()})
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.unroute("**/api/recommendations*")
    press(page, "Try again")
    expect(page.locator(".card")).to_have_count(12)
    for path, words in ("/nowhere", "no such page"), ("/attraction?id=qqqq", "not here"):
        page.goto(path)
        expect(page.locator(".state")).to_contain_text(words)
    faults[:] = [each for each in faults if not each.startswith("Failed to load resource")]


def test_markup_shows_as_text_and_only_web_addresses_are_links(visit, settled, markup):
    script, place = "javascript:window.wasRun=1", "odd%2F1%3F%23"
    # An import refuses such addresses, so here the server is made to send them.
    hostile = changing({"website": script, "image_thumbnail": script, "image_page": script, "credits": [markup]})
    page = visit(f"/attraction?id={place}", replies={"**/api/attractions/*": hostile})
    expect(page.locator(".credits")).to_contain_text(markup)
    expect(page.locator(".facts").first).to_contain_text(script)
    views = {
        None: ("h1", ".description", ".pin .label", ".card h3"),
        f"/graph?entity={place}": ("h1", ".links"),
        f"/trip?must={place}&days=1": (".stop h3", ".token"),
        f"/ask?q=Where+is+it&about={place}": (".answer",),
    }
    for path, selectors in views.items():
        if path:
            page.goto(path)
        for selector in selectors:
            assert markup in settled(page).locator(selector).first.text_content()
        assert page.locator("main :is(img, b, [href^=javascript])").count() == 0
        assert page.evaluate("window.wasRun") is None


def test_a_photo_from_commons_is_a_thumbnail_that_links_to_its_page(visit, faults):
    commons = "https://commons.wikimedia.org/wiki"
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    replies = {f"{commons}/**": lambda route: route.fulfill(body=drawing, content_type="image/svg+xml")}
    page = visit("/attraction?id=pictured", replies=replies)
    expect(page.get_by_role("link", name="Photo credit")).to_have_attribute("href", f"{commons}/File:Weir.jpg")
    faults.remove(f"Request to {commons}/Special:FilePath/Weir.jpg?width=500")


def test_unlike_kinds_of_landscape_have_drawings_of_their_own(visit, settled):
    kinds = ["Lake", "Waterfall", "Hot spring", "Beach", "Mountain", "Cave", "Campsite", "Park"]
    draw = """async (kinds) => {
      const { picture } = await import("/static/js/parts/picture.js");
      const place = { id: "1", names: ["x"], category: [], classes: [], latitude: null };
      return kinds.map((kind) => picture({ ...place, kind }).querySelector("g path").getAttribute("d"));
    }"""
    assert len(set(settled(visit("/")).evaluate(draw, kinds))) == len(kinds)


@pytest.mark.parametrize(
    ("currency", "limits"),
    [("CNY", "0 25 30 100 300"), ("EUR", "0 3 10 25 30"), ("IDR", "0 25 30000 100000 300000"), (None, "0 25")],
)
def test_price_limits_suit_the_currency_and_show_that_of_a_link(visit, settled, currency, limits):
    def overview(route):
        reply = route.fetch().json()
        route.fulfill(json=reply | {"cities": [city | {"currency": currency} for city in reply["cities"]]})

    replies = {"**/api/overview*": overview, "**/api/recommendations*": lambda route: route.fulfill(json=[])}
    menu = settled(visit("/?city=Beijing&price=25", replies=replies)).locator("select[data-key=price]")
    assert [each.get_attribute("value") for each in menu.locator("option").all()] == ["", *limits.split()]
    expect(menu).to_have_value("25")


def test_a_map_says_how_many_places_it_cannot_show(visit, settled):
    page = settled(visit("/?city=Beijing"))
    expect(page.locator(".map-frame > .badge")).to_be_hidden()
    page = settled(visit("/?city=*", likes=["pictured", "unpriced", "wat-pho"]))
    expect(page.locator(".map-frame > .badge")).to_have_text(re.compile(r"^\d places have no position$"))


def test_one_box_takes_a_city_a_wish_or_a_place_and_never_an_old_result(visit, settled, faults):
    page = settled(visit("/?city=西安市"))
    expect(page.locator("h1")).to_have_text("What to see in Xi'an")
    box = page.get_by_role("combobox", name="A place, a city or a wish")
    box.fill("Wat Pho")
    expect(page.get_by_role("option", name="Wat Pho", selected=True)).to_be_visible()
    for text in "beijing", "temples":
        box.fill(text)
        box.press("Enter")
        expect(page).to_have_url(re.compile(text, re.IGNORECASE))
        expect(settled(page).locator("h1")).to_have_text("What to see in Beijing")
    expect(page.locator(".card").first).to_contain_text("Temple, as you asked")
    box.fill("parks in Bangkok")
    box.press("Enter")
    expect(page).to_have_url(re.compile("city=Bangkok&wish=parks"))
    for path in "/", "/trip":
        page.goto(f"{path}?city=Atlantis")
        expect(page.locator(".state")).to_contain_text("We have no city called “Atlantis”")
    faults[:] = [each for each in faults if not each.startswith("Failed to load resource")]


def test_a_phone_shows_places_at_once_and_a_double_tap_picks_one(visit, settled):
    page = settled(visit("/?city=Beijing", width=390))
    assert page.locator(".tabs a").all_inner_texts() == ["Discover", "Trip", "Ask", "Graph"]
    first = page.locator(".card .like").first
    expect(first).to_be_in_viewport(ratio=1)
    first.dblclick(delay=100)
    expect(page.locator(".picks summary")).to_have_text("1 to see")
    expect(settled(page).locator(".card .like").nth(1)).to_be_in_viewport(ratio=1)
    page.locator(".picks summary").click()
    press(page, "Start over")
    expect(page.locator(".picks")).to_be_hidden()
    press(page, "Undo")
    expect(page.locator(".picks summary")).to_have_text("1 to see")


@pytest.mark.parametrize("path", ["/", "/attraction?id=forbidden-city", TRIP, "/graph", "/ask"])
def test_a_phone_in_the_dark_has_targets_that_a_finger_can_hit(visit, audit, path):
    page = visit(path, width=390, likes=["wat-pho"])
    page.emulate_media(color_scheme="dark")
    audit(page)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 27, 26)"
    targets = page.locator(":is(button:not(.skip), select, input, summary, a.button, a.chip, .tabs a):visible")
    sizes = targets.evaluate_all("all => all.map(each => [each.outerHTML, each.offsetWidth, each.offsetHeight])")
    assert [html for html, *size in sizes if min(size) < 44] == []


def test_a_trip_is_kept_leaves_out_what_was_seen_and_can_be_shared(visit, settled):
    page = settled(visit("/?city=Xi'an"))
    wanted, seen = names_in(page, ".card")[5], names_in(page, ".card")[0]
    page.get_by_role("button", name=f"Been there: {seen}").press("Enter")
    settled(page).goto(TRIP)
    press(settled(page), "Dates and hotel")
    page.get_by_role("combobox", name="A sight near it").fill("Bell Tower")
    page.get_by_role("option", name="Bell Tower").first.click()
    page.get_by_label("Set out at").fill("10:00")
    press(page, "Plan again")
    expect(page.locator(".timeline .pause").first).to_have_text(re.compile("^10:00.*Bell Tower"))
    page.get_by_role("combobox", name="Add a must-see").fill(wanted)
    page.get_by_role("option", name=wanted).first.click()
    expect(page.locator(".token")).to_have_text(wanted)
    first, second, *_ = stops = names_in(settled(page), ".stop")
    assert (wanted in stops, seen in stops) == (True, False)
    press(page, f"Visit it earlier: {second}")
    expect(page.locator(".stop h3").first).to_have_text(second)
    stops = names_in(settled(page), ".stop")
    assert first in stops
    page.goto("/trip")
    assert names_in(settled(page), ".stop") == stops
    settled(page).goto("/trip?city=Bangkok&add=wat-pho")
    settled(page).goto("/trip?city=Xi'an")
    assert names_in(settled(page), ".stop") == stops
    page.evaluate("() => { navigator.share = ({ url }) => { window.link = url } }")
    press(page, "Share")
    friend = settled(visit(page.evaluate("window.link"), likes=["wat-pho"]))
    assert names_in(friend, ".stop") == stops
    assert friend.evaluate("localStorage['sightgraph.trips']") is None


def test_a_plan_from_ask_is_a_trip(visit, settled):
    page = settled(visit("/ask?q=Plan+a+day+in+Beijing"))
    stops = names_in(page, ".stop")
    page.get_by_role("link", name="Open it as a trip").click()
    expect(page.locator("h1")).to_have_text("A day in Beijing")
    assert names_in(settled(page), ".stop") == stops != []
