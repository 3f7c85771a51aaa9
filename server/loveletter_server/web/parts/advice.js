// The advice at a decision: the move, the mix, the win chances and the beliefs.

import { button } from "../actions.js";
import { call, given } from "../api.js";
import { fill, folded, h, lead, note, panel, row, table } from "../dom.js";
import { inPoints, nameOf, percent, plusMinus } from "../words.js";
import { chip } from "./cards.js";
import { basis, options } from "./options.js";
import { handOf } from "./scene.js";

const MOVES_SHOWN = 6;
const RIVALS_UNFOLDED = 3;
const MARKS = new Map([
  ["GRADE_INACCURACY", "?!"],
  ["GRADE_MISTAKE", "?"],
  ["GRADE_BLUNDER", "??"],
]);

/** Only an error has one. @param {pb.Grade} grade */
export const markOf = (grade) => MARKS.get(grade);

/**
 * Within one game a position always gets the same move.
 * @param {string} recordText @param {string} gameId @param {pb.Rivals} [assumed] in a match
 * @param {AbortSignal} [signal] @param {pb.Reputation[]} [reputations]
 */
export function adviceOn(recordText, gameId, assumed, signal, reputations) {
  const seed = String(parseInt(gameId.slice(-12), 16) || 0);
  const request = { recordText, seed, explain: true, reputations, ...options(assumed) };
  return call("SolverService/RecommendMove", request, signal);
}

/** @param {pb.RecommendMoveResponse} advice @param {(text: string) => unknown} makeMove */
export function recommendation(advice, makeMove) {
  const { text, probability } = given(advice.recommended);
  const drawn = `The advice is to play this ${percent(probability)} of the time here, and it was drawn for you.`;
  return h(
    "div",
    { class: "recommendation" },
    h("h2", {}, h("small", {}, "The advice "), text),
    h("p", {}, inPoints(advice.explanation)),
    probability < 0.995 && note(drawn),
    row(button("Play it", () => makeMove(text), { class: "primary" })),
    basis(advice),
  );
}

/**
 * Puts a question with the rules of the cards in hand, and offers a hint.
 * @param {HTMLElement} turn @param {HTMLElement} figures for the hint's
 * @param {ReturnType<typeof import("./question.js").question>} asking @param {pb.Scene} scene
 * @param {{ recordText: string, id: string, assumed?: pb.Rivals }} game
 * @returns {() => string} the move that has been hinted, if any
 */
export function withHint(turn, figures, asking, scene, { recordText, id, assumed }) {
  let hinted = "";
  const hint = button("Hint", async () => {
    const advice = await adviceOn(recordText, id, assumed);
    hinted = given(advice.recommended).text;
    fill(figures, numbers(advice));
    lead(fill(turn, recommendation(advice, asking.makeMove), asking.element));
  });
  fill(turn, asking.element, handOf(scene), row(hint));
  return () => hinted;
}

/** @param {pb.ReviewedDecision} decision */
export function verdict(decision) {
  const { grade } = decision;
  const played = given(decision.played),
    advised = given(decision.recommended);
  const loss = `${played.lossPp.toFixed(1)}${plusMinus(decision.lossErrorPp)}`;
  const cost = played.lossPp >= 0.05 && `It costs ${loss} points, where a round is 100. `;
  // Short of an error, the advised move may be worth no more than the one made.
  const isBetter = markOf(grade) && advised.lossPp < played.lossPp;
  const gain = advised.win < played.win ? "Better for the match: " : "Better: ";
  const label = isBetter ? gain : "The advice: ";
  return h(
    "div",
    { class: "verdict", "data-grade": grade },
    h("h2", {}, `${nameOf(grade)}: ${played.text}`),
    advised.text !== played.text && h("p", {}, cost, label, h("strong", {}, advised.text)),
    h("p", {}, inPoints(decision.explanation)),
    basis(decision),
  );
}

/** @param {pb.RecommendMoveResponse} advice */
export function numbers(advice) {
  const rest = advice.moves.slice(MOVES_SHOWN);
  const rivals = advice.beliefs.map((belief, place) => {
    const odds = beliefs(belief, advice.countingOdds[place]);
    if (advice.beliefs.length <= RIVALS_UNFOLDED) return odds;
    const [{ card, probability }] = belief.cards.toSorted((a, b) => b.probability - a.probability);
    return folded(`${belief.name}: likeliest ${nameOf(card)}, ${percent(probability)}`, odds);
  });
  return [
    panel(
      h("h2", {}, "Every move"),
      moves(advice.moves.slice(0, MOVES_SHOWN), advice.scoreMatters),
      rest.length > 0 && folded(`${rest.length} more`, moves(rest, advice.scoreMatters)),
      advice.warnings.map((text) => note(inPoints(text))),
    ),
    rivals.length > 0 &&
      panel(
        h("h2", {}, "What they hold"),
        note("“By their play” reads a rival's moves. “By counting” uses only the cards seen."),
        rivals,
      ),
  ];
}

/** @param {number} chance */
const share = (chance) => `${(100 * chance).toFixed(1)}%`;

/** @param {pb.MoveAdvice[]} list @param {boolean} withMatch */
const moves = (list, withMatch) =>
  table(
    ["Move", "Advised", ...(withMatch ? ["Wins round", "Wins match"] : ["Wins"])],
    list.map(({ text, probability, win, standardErrorPp, matchWin = 0 }) => [
      text,
      probability ? bar(probability) : "never",
      // Where the match decides, the error is of neither chance, but of the move's worth.
      ...(withMatch ? [share(win), share(matchWin)] : [share(win) + plusMinus(standardErrorPp)]),
    ]),
  );

/** @param {pb.RivalOdds} belief @param {pb.RivalOdds} counting */
const beliefs = (belief, counting) =>
  table(
    [belief.name, "By their play", "By counting"],
    belief.cards.map(({ card, probability }) => [
      chip(card),
      bar(probability),
      percent(counting.cards.find((each) => each.card === card)?.probability ?? 0),
    ]),
  );

/** @param {number} chance */
function bar(chance) {
  const element = h("span", { class: "bar" }, percent(chance));
  element.style.setProperty("--share", `${100 * chance}%`);
  return element;
}
