// The options of advice: choosing them, and saying which an answer rests on.

import { attempt } from "../actions.js";
import { field, folded, note, select } from "../dom.js";
import { load, save } from "../storage.js";

/** @type {Map<string, string>} */
const RIVALS = new Map([
  ["RIVALS_PEOPLE", "ordinary people"],
  ["RIVALS_SOLVER", "experts who play like the solver"],
  ["RIVALS_COUNTING", "card-counting bots"],
  ["RIVALS_UNIFORM", "random players"],
]);

/** It stays unfolded while a change redraws the page. */
let isOpen = false;

/** For a request. @param {pb.Rivals} [usual] whom to assume if the person has not chosen */
export const options = (usual = "RIVALS_UNSPECIFIED") => ({
  rivals: RIVALS.has(load("rivals")) ? load("rivals") : usual,
  search: load("search"),
});

/** Every page shares the choice. @param {() => unknown} [changed] */
export function optionsControl(changed = () => {}) {
  const models = [...RIVALS].map(
    /** @returns {[string, string]} */
    ([value, words]) => [value, words[0].toUpperCase() + words.slice(1)],
  );
  const rivals = select([["RIVALS_UNSPECIFIED", "Choose for me"], ...models], load("rivals"));
  const search = select(
    [
      ["true", "Yes: try out each move"],
      ["false", "No: play as the solver learnt"],
    ],
    String(load("search")),
  );
  for (const menu of [rivals, search])
    menu.onchange = () => {
      save("rivals", /** @type {pb.Rivals} */ (rivals.value));
      save("search", search.value === "true");
      attempt(menu, changed);
    };
  const control = folded(
    "Advice settings",
    note("The advice guesses your rivals' cards from their moves, so it matters how they play."),
    field("Take my rivals to be", rivals),
    field("Think ahead", search),
  );
  control.open = isOpen;
  control.ontoggle = () => void (isOpen = control.open);
  return control;
}

/** @param {pb.Rivals[]} models */
export const assuming = (models) =>
  `Assumes that the rivals are ${models.map((model) => RIVALS.get(model)).join(" or ")}.`;

/** @param {{ rivals: pb.Rivals, certified: boolean, cutShort?: boolean }} answer */
export const basis = ({ rivals, certified, cutShort }) =>
  note(
    assuming([rivals]),
    certified
      ? " Certified: it is proved how little anyone can gain against this play."
      : " Not certified: an estimate, with no proof.",
    cutShort && " Cut short: time ran out, so this is rougher and may not repeat.",
  );
