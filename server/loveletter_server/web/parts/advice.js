// The advice at a decision: the move, the mix, the win chances and the beliefs.

import { button, later, plainButton } from "../actions.js";
import { call, given } from "../api.js";
import { fill, folded, h, lead, note, panel, row, table } from "../dom.js";
import { fixed, inPoints, nameOf, percent, plusMinus } from "../words.js";
import { bar, chip } from "./cards.js";
import { basis, options } from "./options.js";
import { rangesPanel } from "./ranges.js";
import { handOf } from "./scene.js";

const MOVES_SHOWN = 6;
const MIXED_IN = 0.05;
const LONGER = 4;
const RIVALS_UNFOLDED = 3;
const MARKS = new Map([
  ["GRADE_INACCURACY", "?!"],
  ["GRADE_MISTAKE", "?"],
  ["GRADE_BLUNDER", "??"],
]);

/** What a loss is counted in. @type {Partial<Record<pb.RankedBy, string>>} */
const UNITS = {
  RANKED_BY_ROUND: "of win chance",
  RANKED_BY_TOKENS: "of value, which counts every token",
  RANKED_BY_MATCH: "of value, which counts the match",
};

/** How long the usual effort takes, as far as is known. */
let usualMs = 250;

/** Only an error has one. @param {pb.Grade} grade */
export const markOf = (grade) => MARKS.get(grade);

/**
 * Within one game a position always gets the same move.
 * @param {string} recordText @param {string} gameId @param {pb.Rivals} [assumed] in a match
 * @param {AbortSignal} [signal] @param {pb.Request<pb.RecommendMoveRequest>} [more]
 */
export function adviceOn(recordText, gameId, assumed, signal, more) {
  const seed = String(parseInt(gameId.slice(-12), 16) || 0);
  const request = { recordText, seed, explain: true, ...options(assumed), ...more };
  return call("SolverService/RecommendMove", request, signal);
}

/**
 * Offers to settle sampled figures by more work. What is on the page stays until that is done.
 * @template Answer @param {pb.RecommendMoveResponse} advice so far
 * @param {(effort: number, signal: AbortSignal) => Promise<Answer>} ask
 * @param {(answer: Answer) => unknown} show
 */
export function thinkLonger({ moves, effort, maxEffort }, ask, show) {
  if (effort >= maxEffort || !moves.some(({ standardErrorPp }) => standardErrorPp)) return false;
  const next = Math.min(LONGER * effort, maxEffort);
  const meter = h("progress", {
    max: next * usualMs,
    "aria-label": "Time taken, of that expected",
  });
  /** @param {AbortSignal} signal */
  async function think(signal) {
    const start = performance.now();
    const taken = () => performance.now() - start;
    const clock = setInterval(() => (meter.value = Math.min(taken(), 0.95 * meter.max)), 100);
    const answer = await ask(next, signal).finally(() => clearInterval(clock));
    usualMs = taken() / next;
    if (element.isConnected) show(answer);
    return null;
  }
  const words = [`Thinking ${next} times as long as usual…`, meter];
  const begin = () => fill(element, later(words, think)).querySelector("button")?.focus();
  /** @type {HTMLElement} */
  const element = h("div", { class: "longer" }, plainButton("Think longer", begin));
  return element;
}

/**
 * @param {pb.RecommendMoveResponse} advice @param {(text: string) => unknown} makeMove
 * @param {import("../dom.js").Child} longer from `thinkLonger`
 */
export function recommendation(advice, makeMove, longer) {
  const { text, probability } = given(advice.recommended);
  const drawn = `The advice is to play this ${percent(probability)} of the time here, and it was drawn for you.`;
  return h(
    "div",
    { class: "recommendation" },
    h("h2", {}, h("small", {}, advice.tossUp ? "A toss-up. One good move " : "The advice "), text),
    row(
      button("Play it", () => makeMove(text), { class: "primary" }),
      longer,
    ),
    h("p", {}, inPoints(advice.explanation)),
    probability < 0.995 && note(drawn),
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
  /** @param {number} [effort] @param {AbortSignal} [signal] */
  const ask = (effort, signal) => adviceOn(recordText, id, assumed, signal, { effort });
  /** @param {pb.RecommendMoveResponse} advice */
  function show(advice) {
    hinted = given(advice.recommended).text;
    fill(figures, numbers(advice), rangesPanel({ recordText }, advice.recommended));
    const longer = thinkLonger(advice, ask, show);
    lead(fill(turn, recommendation(advice, asking.makeMove, longer), asking.element));
  }
  const hint = button("Hint", async () => show(await ask()));
  fill(turn, asking.element, handOf(scene), row(hint));
  return () => hinted;
}

/** @param {pb.ReviewedDecision} decision */
export function verdict(decision) {
  const { grade } = decision;
  const played = given(decision.played),
    advised = given(decision.recommended);
  const loss = `${played.lossPp.toFixed(1)}${plusMinus(decision.lossErrorPp)}`;
  const cost = played.lossPp >= 0.05 && `It costs ${loss} points ${UNITS[decision.rankedBy]}. `;
  // Short of an error, the advised move may be worth no more than the one made.
  const isBetter = markOf(grade) && advised.lossPp < played.lossPp;
  const label = isBetter ? "Better: " : "The advice: ";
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
  const rivals = advice.beliefs.map((belief, place) => {
    const odds = beliefs(belief, advice.countingOdds[place]);
    if (advice.beliefs.length <= RIVALS_UNFOLDED) return odds;
    const [{ card, probability }] = belief.cards.toSorted((a, b) => b.probability - a.probability);
    return folded(`${belief.name}: likeliest ${nameOf(card)}, ${percent(probability)}`, odds);
  });
  return [
    movesPanel(advice),
    rivals.length > 0 &&
      panel(
        h("h2", {}, "What they hold"),
        note("“By their play” reads a rival's moves. “By counting” uses only the cards seen."),
        rivals,
      ),
  ];
}

/** Best first. No move that is advised or spoken of is folded away. @param {pb.RecommendMoveResponse} advice */
function movesPanel(advice) {
  const ranked = advice.moves.toSorted((a, b) => b.valuePp - a.valuePp);
  const shown = ranked.filter(
    (move, place) =>
      place < MOVES_SHOWN ||
      move.probability >= MIXED_IN ||
      move.text === advice.recommended?.text ||
      advice.explained.includes(advice.moves.indexOf(move)),
  );
  const rest = ranked.filter((move) => !shown.includes(move));
  const figures = columnsOf(advice);
  /** @param {pb.MoveAdvice[]} moves */
  function listing(moves) {
    const rows = moves.map((move) => [move.text, ...figures.map(({ of }) => of(move))]);
    const element = h(
      "div",
      { class: "moves" },
      table(["Move", ...figures.map(({ name }) => name)], rows),
    );
    element.style.setProperty("--columns", String(figures.length));
    for (const cell of element.querySelectorAll("td"))
      cell.dataset.name = figures[cell.cellIndex - 1].name;
    return element;
  }
  return panel(
    h("h2", {}, "Every move, best first"),
    listing(shown),
    rest.length > 0 && folded(`${rest.length} more`, listing(rest)),
    note(advice.ranking),
    folded(
      "What the columns mean",
      figures.map(({ name, means }) => note(h("strong", {}, name), ` is ${means}.`)),
      ranked.some(({ standardErrorPp }) => standardErrorPp) &&
        note("A gap of less than twice the ± figure may be luck."),
    ),
    advice.warnings.map((text) => note(inPoints(text))),
  );
}

/** @typedef {{ name: string, means: string, of: (move: pb.MoveAdvice) => import("../dom.js").Child }} Column */

/** Those that tell something. @param {pb.RecommendMoveResponse} advice @returns {Column[]} */
function columnsOf({ moves, rankedBy }) {
  const isRound = rankedBy === "RANKED_BY_ROUND";
  const mix = moves.reduce((sum, { probability, valuePp }) => sum + probability * valuePp, 0);
  /** @type {(Column | false)[]} */
  const all = [
    {
      name: "Play",
      means: "how often the advice makes the move here",
      of: ({ probability }) => (probability ? bar(probability) : "never"),
    },
    moves.some(({ outSoon }) => outSoon) && {
      name: "Out",
      means: "the chance of being knocked out before your next turn",
      of: ({ outSoon = 0 }) => percent(outSoon),
    },
    !isRound && {
      name: "Win",
      means: "your chance of the round",
      of: ({ win }) => `${fixed(100 * win)}%`,
    },
    !isRound &&
      moves.some((move) => move.cardTokens || move.rivalsCardTokens) && {
        name: "Extra",
        means: "the tokens that cards will earn you, and under that your rivals",
        of: ({ cardTokens = 0, rivalsCardTokens = 0 }) => [
          fixed(cardTokens, 2),
          h("small", {}, ` ${fixed(rivalsCardTokens, 2)}`),
        ],
      },
    rankedBy === "RANKED_BY_MATCH" && {
      name: "Match",
      means: "your chance of the match",
      of: ({ matchWin = 0 }) => `${fixed(100 * matchWin)}%`,
    },
    {
      name: isRound ? "Win" : "Value",
      means: isRound
        ? "your chance of the round"
        : "the figure by which moves are ranked, in points",
      of: ({ valuePp, standardErrorPp }) => [
        h("b", {}, fixed(valuePp), isRound && "%"),
        Boolean(standardErrorPp) && h("small", {}, plusMinus(standardErrorPp)),
      ],
    },
    {
      name: "Loss",
      means: `the points by which it falls short of the advice as a whole, which has ${fixed(mix)}`,
      of: ({ lossPp }) => fixed(lossPp),
    },
  ];
  return all.filter((column) => column !== false);
}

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
