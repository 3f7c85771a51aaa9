// Who is at the table, and how the first round starts.

import { button } from "../../actions.js";
import { given } from "../../api.js";
import { field, folded, h, note, row, select } from "../../dom.js";
import { load, save } from "../../storage.js";
import { faceUpPicker } from "../cards.js";
import { chosenGame, rules, useRules } from "../games.js";
import { tokenFields } from "./score.js";

const STAND_INS = ["You", "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"];
const SPARE_NAMES = ["Hal", "Ivy", "Jo", "Kit", "Lou", "Max", "Nan", "Oz"];

/** The names stay unfolded while another game is chosen. */
let areNamesOpen = false;

/** @typedef {{ game: pb.Game, names: string[], faceUp: pb.Card[], tokens: number[] }} Table */

/**
 * @param {(round: Table & { starter: number }) => unknown} start
 * @param {(table: Table) => unknown} join in mid-round
 */
export async function seating(start, join) {
  const game = chosenGame(),
    count = given(game.faceUpCount);
  await useRules(game);
  /** @type {pb.Card[]} */
  let faceUp = [];
  const inputs = Array.from({ length: game.players }, (_, seat) =>
    h("input", { value: load("names")[seat], maxlength: 40, autocomplete: "off" }),
  );
  const names = () => filledIn(inputs.map((input) => input.value.trim()));
  const starter = select(names().map((name, seat) => [String(seat), name]));
  const none = inputs.map(() => 0);
  const score = tokenFields(names(), none, rules().tokensToWin - 1);

  function rename() {
    names().forEach((name, seat) => {
      inputs[seat].placeholder = starter.options[seat].text = name;
      score.menus[seat].previousElementSibling?.replaceChildren(name);
    });
  }
  const fields = inputs.map((input, seat) => {
    input.oninput = () => {
      save("names", [...inputs.map(({ value }) => value), ...load("names").slice(inputs.length)]);
      rename();
    };
    return field(seat ? `Player ${seat + 1}, in turn order` : "Your name", input);
  });
  rename();

  const table = () => ({ game, names: names(), faceUp, tokens: score.read() });
  const why = note("Name your rivals, and the advice learns their ways from game to game.");
  const naming = folded("Players' names", why, fields);
  naming.open = areNamesOpen;
  naming.ontoggle = () => void (areNamesOpen = naming.open);
  return [
    naming,
    folded("The score so far", score.element),
    count > 0 && faceUpPicker(count, (cards) => (faceUp = cards)),
    field("Who goes first?", starter),
    row(
      button("Start", () => start({ ...table(), starter: +starter.value }), { class: "primary" }),
      button("Join in mid-round", () => join(table())),
    ),
  ];
}

/** Each name left out gets one that nobody at the table has. @param {string[]} typed */
function filledIn(typed) {
  const taken = typed.map((name) => name.toLowerCase());
  const isFree = (/** @type {string} */ name) => !taken.includes(name.toLowerCase());
  const spare = SPARE_NAMES.filter(isFree);
  return typed.map(
    (name, seat) => name || (isFree(STAND_INS[seat]) ? STAND_INS[seat] : given(spare.shift())),
  );
}
