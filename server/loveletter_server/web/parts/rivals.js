// What earlier games tell of the people at a table.

import { given } from "../api.js";
import { folded, h, note } from "../dom.js";
import { counted, percent } from "../words.js";

/** @param {pb.ListRivalsResponse_Rival} rival */
export function rivalItem({ reputation, rounds, summary, tells }) {
  const { name, types } = given(reputation);
  const chances = types
    .toSorted((a, b) => b.probability - a.probability)
    .map((type) => `${type.name} ${percent(type.probability)}`);
  return h(
    "li",
    {},
    h(
      "p",
      {},
      h("strong", {}, `${summary}.`),
      h("small", {}, ` Seen in ${counted(rounds, "round")}.`),
    ),
    tells.map((tell) => h("p", {}, h("bdi", {}, name), ` ${tell}.`)),
    tells.length === 0 && note("No habit stands out from chance yet."),
    folded(`How sure is that of ${name}?`, note(`Of four kinds of player: ${chances.join(", ")}.`)),
  );
}
