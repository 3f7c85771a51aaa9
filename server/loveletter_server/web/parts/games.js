// The games that the server has tables for, and the rules of the one on screen.

import { call, given } from "../api.js";
import { select } from "../dom.js";
import { load, save } from "../storage.js";

/** @type {Map<string, pb.Game>} */
const served = new Map();
/** @type {Map<string, pb.GetRulesResponse>} */
const rulebooks = new Map();
/** @type {pb.GetRulesResponse | undefined} */
let shown;

/** @param {pb.Game} game */
const keyOf = ({ edition, players, deck, faceUpCount }) =>
  `${edition} ${players} ${deck} ${faceUpCount}`;

export async function loadGames() {
  if (served.size) return;
  const { solutions } = await call("SolverService/ListSolutions", {});
  const games = solutions.map(({ game }) => given(game));
  games.sort(
    (a, b) =>
      b.edition.localeCompare(a.edition) ||
      size(b) - size(a) ||
      a.players - b.players ||
      given(b.faceUpCount) - given(a.faceUpCount),
  );
  games.forEach((game) => served.set(keyOf(game), game));
  if (!served.size)
    throw new Error("This server has no tables. Make some with `loveletter solve`.");
}

/** @param {pb.Game} game */
const size = (game) => game.deck.reduce((a, b) => a + b);

/** @param {pb.Game} game */
export function gameName(game) {
  const edition = game.edition === "EDITION_CLASSIC" ? "Classic" : "2019";
  const first = [...served.values()].find(
    (other) => keyOf({ ...other, faceUpCount: game.faceUpCount }) === keyOf(game),
  );
  const isVariant = first && first.faceUpCount !== game.faceUpCount;
  const faceUp = isVariant ? `, ${game.faceUpCount || "none"} face up` : "";
  return `${edition} (${size(game)} cards), ${game.players} players${faceUp}`;
}

export const chosenGame = () => served.get(load("game")) ?? [...served.values()][0];

/** Every page shares the choice. @param {() => unknown} changed */
export function gameSelect(changed) {
  const menu = select(
    [...served].map(([key, game]) => [key, gameName(game)]),
    keyOf(chosenGame()),
  );
  menu.onchange = () => {
    save("game", menu.value);
    changed();
  };
  return menu;
}

/** Cards are drawn by these rules until it is called again. @param {pb.Game} game */
export async function useRules(game) {
  shown = rulebooks.get(keyOf(game)) ?? (await call("CoachService/GetRules", { game }));
  rulebooks.set(keyOf(game), shown);
}

export const rules = () => given(shown);

/** The edition's cards that this game has. */
export const cardsInPlay = () => rules().cards.filter(({ copies }) => copies);

/** @param {pb.Card} card */
export const ruleOf = (card) => given(rules().cards.find((rule) => rule.card === card));
