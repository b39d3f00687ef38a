// What the traveller asks of a trip: as the address holds it, as a form, and as the API takes it.

import { h } from "../../core/dom.js";
import { cityChoices, findCity, site, usualCity } from "../../core/site.js";
import { idsOf } from "../../core/taste.js";
import { language, t } from "../../core/words.js";
import { button, field, form, select } from "../../parts/controls.js";

const MOST_DAYS = 14;
const PACES = ["relaxed", "normal", "packed"];
const TRANSPORTS = ["transit", "walk", "bike", "car"];

function tomorrow() {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + 1)).toISOString().slice(0, 10);
}

/** `must` and `avoid` list ids, and `pin` lists DAY:ID. */
export function readWishes(query) {
  const lists = Object.fromEntries(["must", "pin", "avoid"].map((name) => [name, query.getAll(name)]));
  return {
    city: (findCity(query.get("city")) ?? (lists.must.length ? null : usualCity()))?.value ?? "",
    start: query.get("start") ?? tomorrow(),
    days: query.get("days") ?? "2",
    pace: query.get("pace") ?? "normal",
    transport: query.get("transport") ?? "transit",
    budget: query.get("budget") ?? "",
    ...lists,
  };
}

export const pinsOf = (wishes) => new Map(wishes.pin.map((pin) => [pin.slice(pin.indexOf(":") + 1), parseInt(pin)]));

/** The wishes with nothing said of this attraction. */
export function without(wishes, id) {
  const pin = [...pinsOf(wishes)].filter(([other]) => other !== id).map(([other, day]) => `${day}:${other}`);
  return {
    ...wishes,
    pin,
    must: wishes.must.filter((other) => other !== id),
    avoid: wishes.avoid.filter((other) => other !== id),
  };
}

export function requestOf(wishes, { liked, disliked }) {
  const { city, start, pace, transport, budget, must, avoid } = wishes;
  const [days, pins] = [Number(wishes.days), [...pinsOf(wishes)]];
  // A stop that is pinned to a day which the trip no longer has may go on any day.
  const musts = [...must, ...pins.filter(([, day]) => day > days).map(([id]) => id)];
  const wanted = (id) => musts.includes(id) || pinsOf(wishes).has(id);
  return {
    start,
    days,
    pace,
    transport,
    language,
    city: city || null,
    budget: budget === "" ? null : Number(budget),
    like: idsOf(liked),
    must_see: musts,
    pins: Object.fromEntries(pins.filter(([, day]) => day <= days)),
    avoid: [...avoid, ...idsOf(disliked).filter((id) => !wanted(id))],
  };
}

export function wishForm(wishes, submit) {
  const menu = (name, choices) => field(t(`trip.${name}`), select(choices, wishes[name], { name }));
  const worded = (name, values) =>
    menu(
      name,
      values.map((value) => [value, t(`trip.${name}s.${value}`)]),
    );
  const cities = cityChoices(site.cities);
  return form(
    "panel.fields.wishes",
    submit,
    cities.length > 0 && menu("city", wishes.city ? cities : [["", t("trip.anyCity")], ...cities]),
    field(t("trip.start"), h("input", { type: "date", name: "start", value: wishes.start, required: true })),
    menu(
      "days",
      Array.from({ length: MOST_DAYS }, (_, day) => [String(day + 1), t("trip.dayCount", { count: day + 1 })]),
    ),
    worded("pace", PACES),
    worded("transport", TRANSPORTS),
    field(
      t("trip.budget"),
      h("input", {
        type: "number",
        name: "budget",
        min: 0,
        step: "any",
        value: wishes.budget,
        placeholder: t("trip.noBudget"),
      }),
    ),
    button("primary", null, t("trip.plan"), null, { type: "submit" }),
  );
}
