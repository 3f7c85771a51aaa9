// Cards as they are drawn, and their rules.

import { button } from "../actions.js";
import { fill, h, note, svg } from "../dom.js";
import { showDialog } from "../place.js";
import { percent } from "../words.js";
import { cardsInPlay, caveat, ruleOf, rules } from "./games.js";

/** @param {pb.Card} card */
const emblem = (card) =>
  svg("svg", { "aria-hidden": "true" }, svg("use", { href: `faces.svg#${card}` }));

/** @param {pb.Card} card */
export function face(card) {
  const { name, value } = ruleOf(card);
  const number = h("b", { "aria-hidden": "true" }, String(value));
  return h("span", { class: "face", "data-card": card }, number, emblem(card), name);
}

/** @param {pb.Card} card @param {number} copies */
export function chip(card, copies = 1) {
  const { name, value } = ruleOf(card);
  const number = h("b", { "aria-hidden": "true" }, String(value));
  return h(
    "span",
    { class: "chip", "data-card": card },
    number,
    name,
    copies > 1 && ` ×${copies}`,
    " ",
  );
}

/** A chance, underlined by its share. @param {number} chance */
export function bar(chance) {
  const element = h("span", { class: "bar" }, percent(chance));
  element.style.setProperty("--share", `${100 * chance}%`);
  return element;
}

/** Its number, and its initial if another card has that number. @param {pb.Card} card */
export function shortName(card) {
  const { name, value } = ruleOf(card);
  return cardsInPlay().filter((each) => each.value === value).length > 1
    ? value + name[0]
    : `${value}`;
}

/** @param {pb.Card} card @param {() => unknown} action @param {import("../dom.js").Attributes} more */
export const cardButton = (card, action, more = {}) =>
  button(face(card), action, { class: "card", ...more });

export function showRules() {
  const items = cardsInPlay().map(({ card, copies, rule }) =>
    h("li", {}, face(card), h("p", {}, rule, h("small", {}, ` ${copies} in the deck`))),
  );
  showDialog(
    "The rules",
    h("h3", { class: "edition" }, rules().title),
    caveat(),
    note(rules().summary),
    h("ul", {}, items),
    h("h3", {}, "The fine print"),
    rules().finePrint.map((line) => note(line)),
  );
}

/**
 * Picks the cards that are set aside.
 * @param {number} count @param {(cards: pb.Card[]) => unknown} changed
 */
export const faceUpPicker = (count, changed, picked = /** @type {pb.Card[]} */ ([])) =>
  h(
    "fieldset",
    {},
    h("legend", {}, "Cards set aside face up"),
    pilePicker(picked, [], changed, count),
  );

/**
 * Picks some cards in order, of those that are not `elsewhere`.
 * @param {pb.Card[]} picked @param {pb.Card[]} elsewhere
 * @param {(cards: pb.Card[]) => unknown} changed @param {number} count how many are needed
 */
export function pilePicker(picked, elsewhere, changed, count = Infinity) {
  const tray = h("div", { class: "row tray", "aria-live": "polite" });
  const deck = cardsInPlay();
  const buttons = deck.map(({ card }) => cardButton(card, () => pick([...picked, card])));

  /** @param {pb.Card[]} cards */
  function pick(cards) {
    const before = document.activeElement;
    draw((picked = cards));
    if (!before?.isConnected || before.matches(":disabled")) {
      const next = [...buttons, ...tray.querySelectorAll("button")].findLast(
        (each) => !each.disabled,
      );
      next?.focus({ preventScroll: true });
    }
    return changed(picked);
  }

  /** @param {pb.Card[]} cards */
  function draw(cards) {
    const removers = cards.map((card, place) =>
      button([chip(card), "✕"], () => pick(cards.toSpliced(place, 1)), {
        "aria-label": `Remove ${ruleOf(card).name}`,
      }),
    );
    const wanted = cards.length ? `${count - cards.length} more` : `all ${count}`;
    const hint = count < Infinity ? `Tap ${wanted}.` : !cards.length && "Tap each card, if any.";
    fill(tray, removers, cards.length < count && hint && note(hint));
    deck.forEach(({ card, copies }, place) => {
      const isSpent = [...cards, ...elsewhere].filter((each) => each === card).length >= copies;
      buttons[place].disabled = isSpent || cards.length >= count;
      buttons[place].toggleAttribute("data-repeats", cards.length + 1 < count);
    });
    choices.hidden = cards.length >= count;
  }

  const choices = h("div", { class: "choices cards" }, buttons);
  draw(picked);
  // The tray grows, so where there is no end to it, it must not push the cards from under a finger.
  return count < Infinity ? [tray, choices] : [choices, tray];
}
