// The choice of city, and the filters under it.

import { h } from "../../core/dom.js";
import { cityChoices, findCity, site, usualCity } from "../../core/site.js";
import { money, t } from "../../core/words.js";
import { chip, select } from "../../parts/controls.js";

export const EVERYWHERE = "*";
const [CITY_CHIPS, MOST_CATEGORIES] = [3, 80];
const PRICE_LIMITS = [0, 30, 100, 300];

export function readFilters(query) {
  const city = query.get("city") === EVERYWHERE ? null : (findCity(query.get("city")) ?? usualCity());
  return {
    city: city?.value ?? EVERYWHERE,
    category: query.get("category") ?? "",
    price: query.get("price") ?? "",
    open: query.get("open") ?? "",
  };
}

/** The filters in the API's words. */
export function conditions({ city, category, price, open }) {
  const currency = Number(price) > 0 ? findCity(city)?.currency : null;
  return { city: city === EVERYWHERE ? null : city, category, max_price: price, currency, open_at: open && "now" };
}

function menu(key, choices, chosen, change) {
  const attributes = {
    "aria-label": t(`discover.${key}`),
    "data-key": key,
    onchange: (event) => change(event.target.value),
  };
  const control = select(choices, chosen, attributes);
  control.classList.add("chip");
  control.classList.toggle("set", control.selectedIndex > 0);
  return control;
}

export function cityChoice(filters, change) {
  // A price limit is in the city's currency, so it does not carry over.
  const choose = (city) => change({ city, price: filters.price === "0" ? "0" : "" });
  const rest = cityChoices(site.cities.slice(CITY_CHIPS));
  return (
    site.cities.length > 0 &&
    h(
      "div.row",
      { role: "group", "aria-label": t("discover.city") },
      site.cities
        .slice(0, CITY_CHIPS)
        .map(({ value, name }) => chip(name, value === filters.city, () => choose(value))),
      rest.length > 0 &&
        menu("moreCities", [["", t("discover.moreCities")], ...rest], filters.city, (city) =>
          choose(city || EVERYWHERE),
        ),
      chip(t("discover.everywhere"), filters.city === EVERYWHERE, () => choose(EVERYWHERE)),
    )
  );
}

function categoryChoices(chosen) {
  const offered = site.categories.filter((each, index) => index < MOST_CATEGORIES || each.value === chosen);
  const under = (parent, depth) =>
    offered
      .filter((each) => each.parent === parent)
      .flatMap((each) => [[each.value, "\u2003".repeat(depth) + each.name], ...under(each.value, depth + 1)]);
  return under(null, 0);
}

export function filterChoice(filters, change) {
  const currency = findCity(filters.city)?.currency;
  const limits = (currency ? PRICE_LIMITS : [0]).map((limit) => [
    String(limit),
    limit ? t("discover.upTo", { price: money(limit, currency) }) : money(0),
  ]);
  return [
    site.categories.length > 0 &&
      menu(
        "category",
        [["", t("discover.anyCategory")], ...categoryChoices(filters.category)],
        filters.category,
        (category) => change({ category }),
      ),
    menu("price", [["", t("discover.anyPrice")], ...limits], filters.price, (price) => change({ price })),
    chip(t("place.open"), Boolean(filters.open), () => change({ open: filters.open ? "" : "1" })),
  ];
}
