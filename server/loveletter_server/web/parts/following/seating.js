// Who is at the table, and how the first round starts.

import { button } from "../../actions.js";
import { given } from "../../api.js";
import { field, folded, h, note, row, select } from "../../dom.js";
import { load, save } from "../../storage.js";
import { faceUpPicker } from "../cards.js";
import { caveat, chosenGame, keyOf, rules, useRules } from "../games.js";
import { tokenFields } from "./score.js";

/** The names stay unfolded while another game is chosen. */
let areNamesOpen = false;

/** @typedef {{ game: pb.Game, names: string[], faceUp: pb.Card[], tokens: number[] }} Table */

/**
 * @param {{ key?: string, faceUp?: pb.Card[], read?: () => [number[], string] }} chosen
 *   It carries what has been filled in to the next form for the same game.
 * @param {(round: Table & { starter: number }) => unknown} start
 * @param {(table: Table) => unknown} join in mid-round
 */
export async function seating(chosen, start, join) {
  const game = chosenGame(),
    count = given(game.faceUpCount);
  await useRules(game);
  if (chosen.key !== keyOf(game))
    Object.assign(chosen, { key: keyOf(game), faceUp: [], read: undefined });
  const inputs = Array.from({ length: game.players }, (_, seat) =>
    h("input", { value: load("names")[seat], maxlength: 40, autocomplete: "off" }),
  );
  const names = () => filledIn(inputs.map((input) => input.value.trim()));
  const [tokens, first] = chosen.read?.() ?? [inputs.map(() => 0), "0"];
  const starter = select(
    names().map((name, seat) => [String(seat), name]),
    first,
  );
  const most = rules().tokensToWin - 1;
  const score = tokenFields(names(), tokens, Math.max(most, ...tokens));
  chosen.read = () => [score.read(), starter.value];
  const scoring = folded("The score so far", score.element);
  scoring.open = tokens.some(Boolean);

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

  const table = () => ({
    game,
    names: names(),
    faceUp: given(chosen.faceUp),
    tokens: score.read(),
  });
  const why = note("Name your rivals, and the advice learns their ways from game to game.");
  const naming = folded("Players' names", why, fields);
  naming.open = areNamesOpen;
  naming.ontoggle = () => void (areNamesOpen = naming.open);
  return [
    caveat(),
    naming,
    scoring,
    count > 0 && faceUpPicker(count, (cards) => (chosen.faceUp = cards), chosen.faceUp),
    field("Who goes first?", starter),
    row(
      button("Start", () => start({ ...table(), starter: +starter.value }), { class: "primary" }),
      button("Join in mid-round", () => join(table())),
    ),
  ];
}

/** Nothing is learnt of these stand-ins from game to game. @param {string[]} typed */
function filledIn(typed) {
  const rival = (/** @type {number} */ seat) =>
    typed.length > 2 ? `Rival ${"ABCDEFGH"[seat]}` : "Rival";
  return typed.map((name, seat) => name || (seat ? rival(seat) : "You"));
}
