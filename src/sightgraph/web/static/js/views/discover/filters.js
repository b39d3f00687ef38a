// The choice of city, and the filters under it.

import { h } from "../../core/dom.js";
import { findCity, site, usualCity } from "../../core/site.js";
import { money, t } from "../../core/words.js";
import { chip, select } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";

export const EVERYWHERE = "*";
const [CITY_CHIPS, MOST_CATEGORIES] = [4, 80];
// A cheap, a usual and a dear ticket, in a currency whose unit is worth about as much as a yuan or a baht.
const PRICE_LIMITS = [30, 100, 300];
// The other currencies, by the power of ten that gives such limits in them.
const PRICE_SCALES = [
  [0.1, "AUD AZN BGN BHD BND CAD CHF EUR GBP GEL JOD KWD NZD OMR SGD USD"],
  [10, "ALL AMD BDT DZD HUF INR ISK JPY KES KZT LKR NPR PKR RSD RUB XAF XOF"],
  [100, "ARS CLP COP CRC IQD KHR KRW MMK MNT NGN RWF TZS UGX"],
  [1000, "IDR IRR LAK LBP PYG UZS VND"],
];

/** A city that is not listed may be a province or a district, which the server knows. */
export function readFilters(query) {
  const asked = query.get("city");
  const rest = ["wish", "category", "price", "open", "unknown"].map((name) => [name, query.get(name) ?? ""]);
  return {
    city: (asked ? (findCity(asked)?.value ?? asked) : usualCity()?.value) ?? EVERYWHERE,
    ...Object.fromEntries(rest),
  };
}

/** The filters in the API's words. */
export function conditions({ city, wish, category, price, open, unknown }) {
  const currency = Number(price) > 0 ? findCity(city)?.currency : null;
  return {
    city: city === EVERYWHERE ? null : city,
    taste: wish,
    category,
    max_price: price,
    currency,
    open_at: open && "now",
    include_unknown: Boolean(unknown && (price || open)),
  };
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

/** The chosen city and the best known ones. The masthead's box finds the others. */
export function cityChoice(filters, change) {
  // A price limit is in the city's currency, so it does not carry over.
  const choose = (city) => change({ city, price: filters.price === "0" ? "0" : "" });
  const [chosen, best] = [findCity(filters.city), site.cities.slice(0, CITY_CHIPS)];
  const offered =
    chosen && !best.slice(0, 3).includes(chosen) ? [chosen, ...best.filter((each) => each !== chosen)] : best;
  const findAnother = () => document.querySelector("#masthead .search input").focus();
  return (
    site.cities.length > 1 &&
    h(
      "div.row.strip",
      { role: "group", "aria-label": t("discover.city") },
      offered.map(({ value, name }) => chip(name, value === filters.city, () => choose(value))),
      chip(t("discover.everywhere"), filters.city === EVERYWHERE, () => choose(EVERYWHERE)),
      site.cities.length > CITY_CHIPS && chip([icon("search"), t("discover.moreCities")], null, findAnother, "more"),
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

/** Free, the limits that suit the currency, and the chosen one, which a link may have set to any amount. */
function priceChoices(currency, chosen) {
  const [scale] = PRICE_SCALES.find(([, codes]) => codes.split(" ").includes(currency)) ?? [1];
  const usual = currency ? PRICE_LIMITS.map((limit) => Math.round(limit * scale)) : [];
  const limits = new Set([0, ...usual, Number(chosen) > 0 ? Number(chosen) : 0]);
  return [...limits]
    .sort((low, high) => low - high)
    .map((limit) => [
      chosen && limit === Number(chosen) ? chosen : String(limit),
      limit ? t("discover.upTo", { price: money(limit, currency) }) : money(0),
    ]);
}

export function filterChoice(filters, change) {
  const limits = priceChoices(findCity(filters.city)?.currency, filters.price);
  const wish =
    filters.wish && chip([h("span.clipped", filters.wish), icon("close")], true, () => change({ wish: "" }), "wish");
  return [
    wish,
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
