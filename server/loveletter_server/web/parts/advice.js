// The solver's view of a decision: the move, the mix, the win chances and the beliefs.

import { call, given } from "../api.js";
import { button, folded, h, note, panel, row, table } from "../dom.js";
import { nameOf, percent, plusMinus } from "../words.js";
import { chip } from "./cards.js";

const MOVES_SHOWN = 6;
const MARKS = new Map([
  ["GRADE_INACCURACY", "?!"],
  ["GRADE_MISTAKE", "?"],
  ["GRADE_BLUNDER", "??"],
]);

/** Only an error has one. @param {pb.Grade} grade */
export const markOf = (grade) => MARKS.get(grade);

/** Within one game a position always gets the same move. @param {string} recordText @param {string} gameId */
export function adviceOn(recordText, gameId) {
  const seed = String(parseInt(gameId.slice(-12), 16) || 0);
  return call("SolverService/RecommendMove", { recordText, seed, explain: true });
}

/** @param {pb.RecommendMoveResponse} advice @param {(text: string) => unknown} makeMove */
export function recommendation(advice, makeMove) {
  const { text, probability } = given(advice.recommended);
  const drawn = `The solver plays this ${percent(probability)} of the time here, and has drawn it for you.`;
  return h(
    "div",
    { class: "recommendation" },
    h("h2", {}, h("small", {}, "The solver's move "), text),
    h("p", {}, advice.explanation),
    probability < 0.995 && note(drawn),
    row(button("Play it", () => makeMove(text), { class: "primary" })),
  );
}

/** @param {pb.ReviewedDecision} decision */
export function verdict(decision) {
  const { grade } = decision;
  const played = given(decision.played),
    better = given(decision.recommended);
  const isGraded = grade !== "GRADE_BEST" && grade !== "GRADE_FORCED";
  const loss = `${played.lossPp.toFixed(1)}${plusMinus(played.standardErrorPp)}`;
  return h(
    "div",
    { class: "verdict", "data-grade": grade },
    h("h2", {}, `${nameOf(grade)}: ${played.text}`),
    isGraded &&
      h(
        "p",
        {},
        `It costs ${loss} points, where a round is 100. Better: `,
        h("strong", {}, better.text),
      ),
    h("p", {}, decision.explanation),
  );
}

/** @param {pb.RecommendMoveResponse} advice */
export function numbers(advice) {
  const warnings = [
    advice.offPath &&
      "Someone made a move that the solver never makes, so the beliefs are less sure.",
    advice.coarse && "This is a close or uncertain call.",
    advice.engine === "ENGINE_SAMPLED" && "These figures are sampled; ± is one standard error.",
    ...advice.notes,
  ];
  const rest = advice.moves.slice(MOVES_SHOWN);
  const rivals = advice.beliefs.map((belief, place) => beliefs(belief, advice.countingOdds[place]));
  return [
    panel(
      h("h2", {}, "Every move"),
      moves(advice.moves.slice(0, MOVES_SHOWN)),
      rest.length > 0 && folded(`${rest.length} more`, moves(rest)),
      warnings.map((text) => text && note(text)),
    ),
    rivals.length > 0 &&
      panel(
        h("h2", {}, "What they hold"),
        note("“By their play” reads a rival's moves. “By counting” uses only the cards seen."),
        rivals,
      ),
  ];
}

/** @param {pb.MoveAdvice[]} list */
const moves = (list) =>
  table(
    ["Move", "Solver plays", "Wins"],
    list.map(({ text, probability, win, standardErrorPp }) => [
      text,
      probability ? bar(probability) : "never",
      `${(100 * win).toFixed(1)}%${plusMinus(standardErrorPp)}`,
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

/** @param {number} share */
function bar(share) {
  const element = h("span", { class: "bar" }, percent(share));
  element.style.setProperty("--share", `${100 * share}%`);
  return element;
}
