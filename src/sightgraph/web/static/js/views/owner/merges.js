import { cardsOf } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { attractionAddress } from "../../core/router.js";
import { t } from "../../core/words.js";
import { figures, whatAndWhere } from "../../parts/card.js";
import { button } from "../../parts/controls.js";
import { empty, load, toast } from "../../parts/states.js";

const SHOWN = 12;

export function showMerges(body, { call, recount }) {
  async function fetchDoubts() {
    const pairs = await call("doubts", { query: { k: SHOWN } });
    const places = await cardsOf(pairs.flatMap(({ first, second }) => [first, second]));
    return pairs.map((pair) => ({ ...pair, places }));
  }

  function decide(action, pair) {
    for (const each of body.querySelectorAll("button")) each.disabled = true;
    const decided = async () => {
      await call(action, { body: { places: [pair.first, pair.second] } }).then(
        () => toast(t(`owner.merges.${action}Done`, { first: pair.first_name, second: pair.second_name })),
        (error) => toast(error.message),
      );
      recount();
      return fetchDoubts();
    };
    load(body, decided, draw);
  }

  function item(pair, index) {
    const side = (which) => {
      const place = pair.places.get(pair[which]);
      return h(
        "div",
        h("h3", h("a", { href: attractionAddress(pair[which]) }, pair[`${which}_name`])),
        place && [h("p.small", whatAndWhere(place)), figures({ ...place, open_now: null })],
        h("p.small", t("common.pair", { name: t("fields.id"), value: pair[which] })),
      );
    };
    const choice = (action, symbol) =>
      button("", symbol, t(`owner.merges.${action}`), () => decide(action, pair), { "data-key": `${action}-${index}` });
    return h(
      "li",
      side("first"),
      side("second"),
      h("div.row", choice("merge", "check"), choice("split", "close")),
      h("p.small.why", { lang: "en" }, pair.reason),
    );
  }

  const draw = (pairs) =>
    pairs.length ? h("ul.doubts", pairs.map(item)) : empty("check", t("owner.merges.none"), t("owner.merges.noneText"));
  return load(body, fetchDoubts, draw);
}
