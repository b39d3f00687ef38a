// What the server has to offer: its cities, its categories and its map tiles.

import { get } from "./api.js";
import { recall } from "./saved.js";
import { language } from "./words.js";

/** The reply of /api/overview, once `loadSite` is done. */
export const site = { cities: [], categories: [] };
let cityByLabel = new Map();
let loadedIn = null;

/** Fetches it once for each language, and `again` after the data has changed. */
export async function loadSite({ again = false } = {}) {
  const asked = language;
  if (loadedIn === asked && !again) return site;
  Object.assign(site, await get("overview"));
  // The last entry for a label counts: that is a value before any name, and the best known of several namesakes.
  const cities = site.cities.toReversed();
  const named = cities.flatMap((city) => [city.name, ...city.names].map((name) => [name.toLowerCase(), city]));
  cityByLabel = new Map([...named, ...cities.map((city) => [city.value.toLowerCase(), city])]);
  loadedIn = asked;
  return site;
}

/** By its value, or by any name that a person may have put in an address. */
export const findCity = (label) => cityByLabel.get(label?.toLowerCase());

export const usualCity = () => findCity(recall("city", "")) ?? site.cities[0];

/** As pairs of a value and a name, in the order of the alphabet or of pinyin. */
export function cityChoices(cities) {
  const { compare } = new Intl.Collator(language);
  return cities.map(({ value, name }) => [value, name]).sort(([, a], [, b]) => compare(a, b));
}
