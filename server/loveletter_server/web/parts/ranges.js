// A decision's range: every hand that the others can think is held, and what each move gives away.

import { later, plainButton } from "../actions.js";
import { call } from "../api.js";
import { field, fill, folded, h, note, panel, select, table } from "../dom.js";
import { listed, nameOf, percent } from "../words.js";
import { bar, chip, shortName } from "./cards.js";
import { cardsInPlay } from "./games.js";
import { coloured, fitsAGrid, handGrid, splitOf } from "./hands.js";

/** @typedef {pb.GetRangesResponse_Hand} Hand */

const MOVES_LISTED = 4;
const TILES_SHOWN = 12;

/** It stays unfolded from one decision to the next. */
let isOpen = false;

/**
 * It is worked out once it is unfolded.
 * @param {pb.Request<pb.GetRangesRequest>} decision
 * @param {{ text: string }} [first] the move to show first. Without one, no hand is the player's own.
 */
export function rangesPanel(decision, first) {
  const body = h("div");
  const fold = folded("Every hand, and what a move gives away", body);
  const load = () =>
    fill(
      body,
      later("Going through every hand…", async (signal) =>
        ranges(await call("CoachService/GetRanges", decision, signal), first),
      ),
    );
  fold.ontoggle = () => void ((isOpen = fold.open) && !body.firstChild && load());
  if ((fold.open = isOpen)) load();
  return panel(fold);
}

/** @param {pb.GetRangesResponse} found @param {{ text: string } | undefined} first */
function ranges(found, first) {
  const own = first && found.hands.find(({ hand }) => hand.join() === found.hand.join());
  const told = h(
    "p",
    { class: "chosen-hand", "aria-live": "polite" },
    own ? inWords(own, true) : "Tap a hand for its moves.",
  );
  const isGrid = found.hand.length === 2 && fitsAGrid();
  const verb = found.hand.length === 2 ? "play" : "keep";
  /** @param {Hand} each */
  function square(each) {
    const { most } = splitOf(each),
      label = inWords(each, each === own);
    const named = [
      h("b", {}, each.hand.map(nameOf).join(" + ")),
      h("span", {}, `${verb} ${nameOf(most)}`),
    ];
    const content = [isGrid ? h("b", {}, shortName(most)) : named, percent(each.chance)];
    const tell = () => fill(told, label).scrollIntoView({ block: "nearest" });
    const attributes = { "aria-label": label, class: each === own && "own", "data-repeats": true };
    return coloured(plainButton(content, tell, attributes), each);
  }
  return h(
    "div",
    { class: "ranges" },
    h("h2", {}, "What they can think you hold"),
    note(
      isGrid
        ? "Each square is a hand: the higher card at the side, the lower below. It has the colour and number of the card played from it, and the chance that you hold it."
        : `Each tile is a hand, with the card to ${verb} and the chance that you hold it.`,
      " Two colours mean that the solver mixes two cards.",
      own && " Yours has a frame.",
    ),
    isGrid ? handGrid(found.hands, square) : tiles(found.hands, own, square),
    told,
    afterAMove(found, first),
    found.notes.map((text) => note(text)),
  );
}

/**
 * For hands that fit no grid. Many are shown a card at a time.
 * @param {Hand[]} hands @param {Hand | undefined} own @param {(hand: Hand) => Element} square
 */
function tiles(hands, own, square) {
  const ranked = hands.toSorted((a, b) => b.chance - a.chance);
  const held = cardsInPlay().filter(({ card }) => hands.some(({ hand }) => hand.includes(card)));
  const menu = select([
    ["", `The ${TILES_SHOWN} likeliest of ${hands.length}`],
    ...held.map(({ card, name }) => /** @type {[string, string]} */ ([card, `All with ${name}`])),
  ]);
  const element = h("div", { class: "tiles" });
  /** @param {Hand} each @param {number} place */
  const isShown = (each, place) =>
    menu.value
      ? each.hand.some((card) => card === menu.value)
      : place < TILES_SHOWN || each === own;
  menu.onchange = () => fill(element, ranked.filter(isShown).map(square));
  return [
    hands.length > TILES_SHOWN && field("Hands", menu),
    fill(element, ranked.filter(isShown).map(square)),
  ];
}

/** @param {Hand} held @param {boolean} isOwn */
function inWords({ hand, chance, moves }, isOwn) {
  const rest = moves.slice(MOVES_LISTED).reduce((sum, { probability }) => sum + probability, 0);
  const mix = moves
    .slice(0, MOVES_LISTED)
    .map(({ text, probability }) => `${text} ${percent(probability)}`);
  if (rest) mix.push(`other moves ${percent(rest)}`);
  return `${listed(hand.map(nameOf))}${isOwn ? " (yours)" : ""}, held ${percent(chance)} of the time. The solver's mix: ${mix.join("; ")}.`;
}

/** @param {pb.GetRangesResponse} found @param {{ text: string } | undefined} first */
function afterAMove({ moves }, first) {
  const offered = first
    ? moves.toSorted((a, b) => +b.isLegal - +a.isLegal)
    : moves.filter(({ probability }) => probability);
  const menu = select(
    offered.map(({ text, isLegal }) => [
      text,
      isLegal || !first ? text : `${text} (another hand's)`,
    ]),
    first?.text,
  );
  const belief = h("div");
  function draw() {
    const { probability, belief: cards } = offered[menu.selectedIndex];
    const rows = cards
      .toSorted((a, b) => b.probability - a.probability)
      .map((each) => [chip(each.card), bar(each.probability)]);
    fill(
      belief,
      note(
        probability
          ? `Over all those hands, this move is made ${percent(probability)} of the time.`
          : "The solver never makes this move here, so it tells only that you were able to.",
      ),
      table(["The card you keep", "A careful rival believes"], rows),
    );
  }
  (menu.onchange = draw)();
  return [h("h2", {}, "What a move gives away"), field("After", menu), belief];
}
