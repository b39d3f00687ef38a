// Pick a city, like a few places, and watch the list and the map follow.

import { get, withPlaces } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { address, attractionAddress, go, keepQuery } from "../core/router.js";
import { remember } from "../core/saved.js";
import { findCity, site } from "../core/site.js";
import { clearOpinions, currentTaste, idsOf, setOpinion } from "../core/taste.js";
import { t } from "../core/words.js";
import { card } from "../parts/card.js";
import { about, button, heading, linkButton, token } from "../parts/controls.js";
import { createMap, lightsPin } from "../parts/map.js";
import { announce, empty, load, toast } from "../parts/states.js";
import { EVERYWHERE, cityChoice, conditions, filterChoice, readFilters } from "./discover/filters.js";

const [PAGE, MOST, REASONS] = [12, 96, 2];

export async function show(root, { query, signal }) {
  const filters = readFilters(query);
  let count = Math.min(MOST, Math.max(PAGE, parseInt(query.get("k")) || 0));
  const [top, picks, results] = [h("div.stack.intro"), h("div.picks"), h("div.stack")];
  const [title, bar] = [h("h2"), h("div.row", { role: "group", "aria-label": t("discover.filters") })];
  const map = createMap(t("discover.map"), signal);
  const credits =
    site.credits.length > 0 &&
    h(
      "details",
      h("summary", t("discover.credits")),
      site.credits.map((credit) => h("p.small", credit)),
    );
  const flip = h("div.flip");
  const frame = h(
    "div.split.discover",
    h("div.stack", top, picks, h("div.row.apart", title, bar), results, credits),
    map.element,
    flip,
  );

  function showMap(shown) {
    frame.classList.toggle("mapped", shown);
    const [symbol, text] = shown ? ["list", t("discover.showList")] : ["map", t("discover.showMap")];
    fill(
      flip,
      button("primary", symbol, text, () => showMap(!shown), { "data-key": "flip" }),
    );
  }

  function change(changes) {
    Object.assign(filters, changes);
    count = PAGE;
    refresh();
  }

  function judge(place, opinion) {
    setOpinion(place.id, opinion);
    if (opinion) toast(t(`discover.${opinion}d`, { name: place.name }), () => judge(place, null));
    refresh();
  }

  function drawPicks({ liked, disliked }) {
    const tokens = (look, places) =>
      h(
        "ul.row",
        places.map((place) => token(look, place.name, attractionAddress(place.id), () => judge(place, null))),
      );
    const startOver = () => {
      clearOpinions();
      refresh();
    };
    const planned = address("/trip", { city: filters.city !== EVERYWHERE && filters.city });
    picks.hidden = !liked.length && !disliked.length;
    fill(
      picks,
      h(
        "div.row.apart",
        h("h2.eyebrow", t("discover.picks")),
        h(
          "div.row",
          linkButton("quiet", "trip", t("discover.plan"), planned),
          button("quiet", null, t("discover.startOver"), startOver),
        ),
      ),
      liked.length > 0 && tokens("liked", liked),
      disliked.length > 0 &&
        h("details", h("summary", t("discover.dislikes", { count: disliked.length })), tokens("plain", disliked)),
    );
  }

  function entry({ place, rank, reasons, fallback }, asked) {
    // Keyed by rank: when this card goes, the focus stays where it was, on the card that takes its place.
    const labelled = (action) => about(action, place.name, rank);
    const actions = [
      button("quiet.like", "heart", t("place.like"), () => judge(place, "like"), labelled("place.like")),
      button("quiet", null, t("place.dislike"), () => judge(place, "dislike"), labelled("place.dislike")),
      linkButton(
        "quiet",
        "graph",
        t("discover.why"),
        address("/graph", { why: place.id, ...asked }),
        labelled("discover.why"),
      ),
    ];
    // Over a list that is not personal, the heading says so once for all the cards.
    const texts = reasons.slice(0, REASONS).map(({ text, brief }) => (fallback && brief) || text);
    return lightsPin(card(place, { rank, reasons: texts, actions }), map, place.id);
  }

  function drawList({ taste, asked, lines }) {
    const pin = (place, look) => ({ ...place, ...look, onclick: () => go(attractionAddress(place.id)) });
    const likedHere = taste.liked.filter((place) => filters.city === EVERYWHERE || place.city_value === filters.city);
    map.show([
      ...lines.map(({ place, rank }) => pin(place, { number: rank })),
      ...likedHere.map((place) => pin(place, { symbol: "heart", look: "liked" })),
    ]);
    drawPicks(taste);
    title.textContent = t(lines.some((line) => !line.fallback) ? "discover.forYou" : "discover.popular");
    announce(t("discover.listed", { count: lines.length }));
    if (!lines.length) {
      const clear = button("", null, t("discover.clear"), () => change({ category: "", price: "", open: "" }));
      return empty(
        "search",
        t("discover.none"),
        t("discover.noneText"),
        (filters.category || filters.price || filters.open) && clear,
      );
    }
    const more = () => {
      count += PAGE;
      refresh();
    };
    return [
      h(
        "ol.cards",
        lines.map((line) => entry(line, asked)),
      ),
      lines.length >= count &&
        count + PAGE <= MOST &&
        button("more", null, t("common.more"), more, { "data-key": "more" }),
    ];
  }

  async function fetchList() {
    const taste = await currentTaste();
    const asked = { ...conditions(filters), like: idsOf(taste.liked), dislike: idsOf(taste.disliked), k: count };
    return { taste, asked, lines: await withPlaces(await get("recommendations", asked)) };
  }

  function refresh() {
    // The undo of a toast outlives the view.
    if (signal.aborted) return;
    const city = findCity(filters.city);
    if (city) remember("city", city.value);
    keepQuery({ ...filters, k: count > PAGE && count });
    const headline = city ? t("discover.title", { city: city.name }) : t("discover.titleEverywhere");
    fill(top, heading(t("nav.discover"), headline, t("discover.lead")), cityChoice(filters, change));
    fill(bar, filterChoice(filters, change));
    return load(results, fetchList, drawList);
  }

  picks.hidden = true;
  title.textContent = t("discover.popular");
  showMap(false);
  fill(root, frame);
  await refresh();
}
