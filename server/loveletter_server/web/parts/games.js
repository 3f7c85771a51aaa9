// The games that the server has tables for, and the rules of the one on screen.

import { call, given } from "../api.js";
import { field, folded, h, note, select } from "../dom.js";
import { load, save } from "../storage.js";

/** In the order of the menu. */
const EDITIONS = new Map([
  ["EDITION_CLASSIC", "Classic"],
  ["EDITION_2019", "2019"],
  ["EDITION_PREMIUM", "Premium"],
  ["EDITION_HOBBIT", "The Hobbit"],
  ["EDITION_BATMAN", "Batman"],
  ["EDITION_KANAI", "Kanai Factory"],
]);
/** @type {Map<pb.Ties, string>} */
const TIES = new Map([
  ["TIES_DISCARDS", "the higher discards, then all who tie"],
  ["TIES_ALL", "all who tie"],
  ["TIES_NOBODY", "the higher discards, then nobody"],
]);
const MOST_TOKENS = 20;

/** @type {Map<string, pb.Game>} */
const served = new Map();
/** @type {Map<string, pb.GetRulesResponse>} */
const rulebooks = new Map();
/** @type {pb.GetRulesResponse | undefined} */
let shown;
/** This tab's choice. Another tab's counts only once this one opens a page. */
const choice = { key: "", ties: /** @type {pb.Ties} */ ("TIES_UNSPECIFIED"), goal: 0 };

/** @param {pb.Game} game */
export const keyOf = ({ edition, players, deck, faceUpCount }) =>
  `${edition} ${players} ${deck} ${faceUpCount}`;

export async function loadGames() {
  if (served.size) return;
  const { solutions } = await call("SolverService/ListSolutions", {});
  const games = solutions.map(({ game }) => given(game));
  const order = [...EDITIONS.keys()];
  games.sort(
    (a, b) =>
      order.indexOf(a.edition) - order.indexOf(b.edition) ||
      size(b) - size(a) ||
      a.players - b.players ||
      given(b.faceUpCount) - given(a.faceUpCount),
  );
  // A house rule may have tables of its own, but the menu has the booklet's game.
  for (const game of games)
    if (!served.has(keyOf(game)) || !TIES.has(game.ties)) served.set(keyOf(game), game);
  if (!served.size)
    throw new Error("This server has no tables. Make some with `loveletter solve`.");
}

/** @param {pb.Game} game */
const size = (game) => game.deck.reduce((a, b) => a + b);

/** @param {pb.Game} game */
export function gameName(game) {
  const edition = EDITIONS.get(game.edition);
  const first = [...served.values()].find(
    (other) => keyOf({ ...other, faceUpCount: game.faceUpCount }) === keyOf(game),
  );
  const isVariant = first && first.faceUpCount !== game.faceUpCount;
  const faceUp = isVariant ? `, ${game.faceUpCount || "none"} face up` : "";
  const house = game.edition === "EDITION_PREMIUM" && game.players < 5 ? ", a house rule" : "";
  return `${edition}, ${game.players} players (${size(game)} cards${faceUp}${house})`;
}

/** @param {string} key as a menu of games has it */
export const chooseGame = (key = load("game")) =>
  void Object.assign(choice, { key, ties: load("ties"), goal: load("goal") });

/** With the chosen house rules. @returns {pb.Game} */
export function chosenGame() {
  const game = served.get(choice.key) ?? [...served.values()][0];
  const goal = choice.goal >= 1 && choice.goal <= MOST_TOKENS ? choice.goal : undefined;
  return { ...game, ties: TIES.has(choice.ties) ? choice.ties : game.ties, goal };
}

/** It goes under every `gameSelect`, and is unfolded while any is in force. @param {() => unknown} changed */
export function houseRules(changed) {
  const chosen = chosenGame();
  const ties = select([["TIES_UNSPECIFIED", "whom the booklet says"], ...TIES], chosen.ties);
  const goals = Array.from({ length: MOST_TOKENS }, (_, less) => String(less + 1));
  const goal = select(
    [["0", "As the booklet says"], ...goals.map((n) => /** @type {[string, string]} */ ([n, n]))],
    String(chosen.goal),
  );
  for (const menu of [ties, goal])
    menu.onchange = () => {
      save("ties", (choice.ties = /** @type {pb.Ties} */ (ties.value)));
      save("goal", (choice.goal = Number(goal.value)));
      changed();
    };
  const control = folded(
    "House rules",
    field("Tokens to win", goal),
    field("A tied showdown goes to", ties),
    note("The solver learnt by the booklet. Its figures follow your rules."),
  );
  control.open = TIES.has(chosen.ties) || chosen.goal !== undefined;
  return control;
}

/** Every page shares the choice. @param {() => unknown} changed */
export function gameSelect(changed) {
  const menu = select(
    [...served].map(([key, game]) => [key, gameName(game)]),
    keyOf(chosenGame()),
  );
  menu.onchange = () => {
    save("game", (choice.key = menu.value));
    changed();
  };
  return menu;
}

/** Cards are drawn by these rules until it is called again. @param {pb.Game} game */
export async function useRules(game) {
  const key = `${keyOf(game)} ${game.ties} ${game.goal}`;
  shown = rulebooks.get(key) ?? (await call("CoachService/GetRules", { game }));
  rulebooks.set(key, shown);
}

export const rules = () => given(shown);

/** If the game is not the one that its box plays. */
export const caveat = () => rules().caveat && h("p", { class: "warning" }, rules().caveat);

/** The edition's cards that this game has. */
export const cardsInPlay = () => rules().cards.filter(({ copies }) => copies);

/** @param {pb.Card} card */
export const ruleOf = (card) => given(rules().cards.find((rule) => rule.card === card));
