// Every hand of two cards at a glance, in the colours of the cards that are played from it.

import { h } from "../dom.js";
import { chip, shortName } from "./cards.js";
import { cardsInPlay } from "./games.js";

/** @typedef {{ hand: pb.Card[], moves: { move?: pb.Move, probability: number }[] }} Played */

const MOST_KINDS = 10;

/** On a phone. */
export const fitsAGrid = () => cardsInPlay().length <= MOST_KINDS;

/**
 * The higher card is at the side, and the lower below. A key to the cards follows.
 * @template {Played} Hand @param {Hand[]} hands @param {(hand: Hand) => Element} square
 */
export function handGrid(hands, square) {
  /** @param {number} place in the hand */
  const axis = (place) =>
    cardsInPlay().filter(({ card }) => hands.some(({ hand }) => hand[place] === card));
  /** @param {pb.GetRulesResponse_CardRule} rule @param {string} scope */
  const heading = ({ card, name }, scope) =>
    h("th", { scope, "data-card": card, "aria-label": name }, shortName(card));
  const rows = axis(1).map((high) => {
    const cells = axis(0).map((low) => {
      const found = hands.find(({ hand }) => hand[0] === low.card && hand[1] === high.card);
      return h("td", {}, found && square(found));
    });
    return h("tr", {}, heading(high, "row"), cells);
  });
  const foot = axis(0).map((rule) => heading(rule, "col"));
  const grid = h(
    "table",
    { class: "grid" },
    h("tbody", {}, rows),
    h("tfoot", {}, h("tr", {}, h("td"), foot)),
  );
  grid.style.setProperty("--columns", String(foot.length));
  const key = cardsInPlay().map(({ card }) => chip(card));
  return [h("div", { class: "grid-frame" }, grid), h("p", {}, key)];
}

/** The card that is played most, or kept most where none is played, and the next. @param {Played} played */
export function splitOf({ hand, moves }) {
  /** @param {pb.Card} card @param {pb.Move | undefined} move */
  const isOf = (card, { plays, returns } = {}) =>
    plays
      ? plays.card === card
      : hand.filter((each) => each === card).length >
        (returns?.cards.filter((each) => each === card).length ?? 0);
  /** @param {pb.Card} card */
  const shareOf = (card) =>
    moves.reduce((sum, { move, probability }) => sum + (isOf(card, move) ? probability : 0), 0);
  const [most, least = most] = [...new Set(hand)].sort((a, b) => shareOf(b) - shareOf(a));
  return { most, least, share: shareOf(most) };
}

/** Shares a button between the colours of those two cards. @param {HTMLElement} control @param {Played} played */
export function coloured(control, played) {
  const { most, least, share } = splitOf(played);
  control.dataset.card = most;
  control.style.setProperty("--share", `${100 * share}%`);
  return h("span", { class: "square", "data-card": least }, control);
}
