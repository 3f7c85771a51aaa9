// One round's win chances, with its errors marked.

import { given } from "../api.js";
import { h, svg } from "../dom.js";
import { percent } from "../words.js";
import { markOf } from "./advice.js";

/** @param {number} win */
const y = (win) => 140 - 120 * win;

/**
 * Each decision falls from the advice's chance to that of the move made.
 * @param {pb.ReviewedRound} round @param {pb.ReviewedDecision[]} decisions
 * @param {pb.ReviewedDecision} current @param {(decision: pb.ReviewedDecision) => unknown} go
 */
export function chart({ names, winners }, decisions, current, go) {
  /** @param {pb.ReviewedDecision} decision */
  const x = (decision) =>
    40 + (290 * (decisions.indexOf(decision) + 0.5)) / (decisions.length + 0.5);
  const seats = [...new Set(decisions.map(({ seat }) => seat))];

  const grid = [0, 0.5, 1].map((win) => [
    svg("line", { x1: 40, x2: 330, y1: y(win), y2: y(win), class: "rule" }),
    svg("text", { x: 34, y: y(win) + 4, "text-anchor": "end" }, percent(win)),
  ]);
  const lines = seats.map((seat, place) => {
    const points = decisions
      .filter((each) => each.seat === seat)
      .flatMap((each) => [x(each), y(each.winBefore), x(each), y(given(each.played).win)]);
    if (winners.length) points.push(330, y(Number(winners.includes(seat)) / winners.length));
    return svg("polyline", { points: points.join(" "), "data-line": place });
  });
  const dots = decisions.map((each) => {
    const [cx, cy] = [x(each), y(given(each.played).win)];
    const dot = svg(
      "g",
      { class: "dot", "data-grade": each.grade },
      svg("circle", { cx, cy, r: 16, class: each === current ? "halo current" : "halo" }),
      svg("circle", { cx, cy, r: 5 }),
      svg("text", { x: cx + 9, y: cy - 7 }, markOf(each.grade)),
    );
    dot.addEventListener("click", () => go(each));
    return dot;
  });
  const told = decisions.map((each) => `${each.player} ${percent(given(each.played).win)}`);
  const label = `Win chance after each move: ${told.join(", ")}`;
  const key = seats.map((seat, place) => [
    svg(
      "svg",
      { viewBox: "0 0 24 8", class: "key" },
      svg("polyline", { points: "0 4 24 4", "data-line": place }),
    ),
    h("bdi", {}, `${names[seat]} `),
  ]);
  return h(
    "figure",
    { class: "chart" },
    svg("svg", { viewBox: "0 0 340 160", role: "img", "aria-label": label }, grid, lines, dots),
    h(
      "figcaption",
      { class: "note" },
      "Win chance of ",
      key,
      h("br"),
      "?! inaccuracy, ? mistake, ?? blunder",
    ),
  );
}
