// The person's mean loss over time, with its error, among those of three bots.

import { given } from "../api.js";
import { h, svg } from "../dom.js";

/** @typedef {"you" | "solver" | "counting" | "uniform"} Player */
/** @type {[Player, string][]} */
export const PLAYERS = [
  ["you", "You"],
  ["solver", "The solver"],
  ["counting", "A card counter"],
  ["uniform", "Random play"],
];

/** @param {number} seconds */
const day = (seconds) =>
  new Date(1000 * seconds).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

/** @param {pb.GetProgressResponse_Period} period */
export const datesOf = ({ start, end }) => [...new Set([day(start), day(end)])].join(" to ");

/** @param {pb.GetProgressResponse_Period[]} periods */
export function trend(periods) {
  /** @param {pb.GetProgressResponse_Period} period @param {Player} player */
  const loss = (period, player) => given(period[player]).lossPp;
  const highs = periods.flatMap((each) => [
    ...PLAYERS.map(([player]) => loss(each, player)),
    loss(each, "you") + (each.you?.standardErrorPp ?? 0),
  ]);
  const top = 10 * Math.ceil(Math.max(1, ...highs) / 10);
  /** @param {number} place */
  const x = (place) => 45 + (275 * place) / (periods.length - 1);
  /** @param {number} points */
  const y = (points) => 135 - (120 * Math.max(0, points)) / top;
  const grid = [0, top / 2, top].map((points) => [
    svg("line", { x1: 30, x2: 335, y1: y(points), y2: y(points), class: "rule" }),
    svg("text", { x: 24, y: y(points) + 4, "text-anchor": "end" }, String(points)),
  ]);
  const lines = PLAYERS.map(([player], line) => {
    const points = periods.flatMap((each, place) => [x(place), y(loss(each, player))]);
    return svg("polyline", { points: points.join(" "), "data-line": line });
  });
  const errors = periods.map(({ you }, place) => {
    const { lossPp, standardErrorPp = 0 } = given(you);
    const points = [x(place), y(lossPp - standardErrorPp), x(place), y(lossPp + standardErrorPp)];
    return [
      svg("polyline", { points: points.join(" ") }),
      svg("circle", { cx: x(place), cy: y(lossPp), r: 3.5, class: "mean" }),
    ];
  });
  const rounds = periods.reduce((sum, each) => sum + each.rounds, 0);
  const ends = [
    svg("text", { x: 30, y: 154 }, `Round 1, ${day(periods[0].start)}`),
    svg(
      "text",
      { x: 335, y: 154, "text-anchor": "end" },
      `Round ${rounds}, ${day(given(periods.at(-1)).end)}`,
    ),
  ];
  const label = `Your points lost a move: ${periods.map((each) => loss(each, "you").toFixed(1)).join(", ")}`;
  const key = PLAYERS.map(([, name], line) =>
    h(
      "span",
      {},
      svg(
        "svg",
        { viewBox: "0 0 24 8", class: "key" },
        svg("polyline", { points: "0 4 24 4", "data-line": line }),
      ),
      name,
    ),
  );
  return h(
    "figure",
    { class: "chart" },
    svg(
      "svg",
      { viewBox: "0 0 340 160", role: "img", "aria-label": label },
      grid,
      lines,
      errors,
      ends,
    ),
    h("figcaption", { class: "note keys" }, key),
  );
}
