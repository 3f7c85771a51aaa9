// A whole review in one panel: its biggest errors, and each player's play.

import { button } from "../actions.js";
import { h, note, panel, table } from "../dom.js";
import { counted, inPoints, listed, plusMinus } from "../words.js";
import { markOf } from "./advice.js";
import { assuming } from "./options.js";

const MISTAKES_SHOWN = 5;

/** @param {pb.ReviewGameResponse} found @param {(decision: pb.ReviewedDecision) => unknown} go */
export function summary({ decisions, mistakes, players, notes, rivals }, go) {
  const errors = mistakes.slice(0, MISTAKES_SHOWN).map((place) => {
    const { grade, player, played, record, round, line } = decisions[place];
    const where = `${record && `${record}, `}round ${round}, line ${line}`;
    const label = [
      `${markOf(grade)} ${player}: ${played?.text}`,
      h("small", {}, ` ${played?.lossPp.toFixed(1)} points lost · ${where}`),
    ];
    return button(label, () => go(decisions[place]));
  });
  const accounts = players.map((player) => [
    player.rounds > 0 && player.split && account(player, player.split),
    player.leaks.map(({ text }) => note(`${inPoints(text)}.`)),
    player.habits.map(({ choice, times, chances }) =>
      note(`Predictable. ${choice}: ${times} of ${chances} times.`),
    ),
  ]);
  const rows = players.map((player) => [
    h("bdi", {}, player.name),
    player.meanLossPp.toFixed(1) + plusMinus(player.standardErrorPp),
    `${player.inaccuracies + player.mistakes + player.blunders} of ${player.decisions}`,
  ]);
  return panel(
    h("h2", {}, errors.length ? "Biggest errors" : "No move was an error"),
    h("div", { class: "choices list" }, errors),
    table(["Player", "Points lost a move", "Errors"], rows),
    note("Winning a round is worth 100 points."),
    accounts,
    note(assuming(rivals)),
    notes.map((text) => note(inPoints(text))),
  );
}

/** @param {pb.PlayerReview} player @param {pb.PlayerReview_Split} split */
function account({ name, rounds }, { resultPp, skillPp, giftsPp, luckPp }) {
  /** @param {string} cause @param {number} points */
  const part = (cause, points) =>
    Math.round(points)
      ? [`${cause} ${points < 0 ? "cost" : "gave"} ${Math.abs(Math.round(points))}`]
      : [];
  const parts = [
    ...part("own moves", skillPp),
    ...part("rivals' moves", giftsPp),
    ...part("luck", luckPp),
  ];
  const size = Math.abs(Math.round(resultPp));
  const result = size
    ? `${counted(size, "point")} ${resultPp < 0 ? "behind" : "ahead of"} an even share`
    : "an even share";
  return note(
    h("bdi", {}, name),
    `, after ${counted(rounds, "round")}: ${result}${parts.length ? `. Of that, ${listed(parts)}` : ""}.`,
  );
}
