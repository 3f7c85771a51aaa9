// How well the person plays, what costs them most, and what their rivals give away.

import { later } from "../actions.js";
import { call, given } from "../api.js";
import { columns, fill, folded, h, note, panel, row, table } from "../dom.js";
import { rivalItem } from "../parts/rivals.js";
import { PLAYERS, datesOf, trend } from "../parts/trend.js";
import { address } from "../place.js";
import { profile } from "../profile.js";
import { counted, inPoints, listed, plusMinus } from "../words.js";

const LEAST_ROUNDS = 5;

/** @param {HTMLElement} page */
export async function progress(page) {
  const request = { profile: profile() };
  const [losses, leaks, left] = [h("div"), h("div"), h("div")];
  /** @param {pb.GetProgressResponse} found */
  function draw(found) {
    fill(losses, lossPanel(found));
    fill(leaks, found.total && leakPanel(found.leaks));
    const { pending, leftOut } = found;
    fill(
      left,
      pending > 0 && note(`${counted(pending, "game")} still to review.`),
      leftOut.length > 0 && note(`${counted(leftOut.length, "game")} could not be reviewed.`),
    );
    return pending;
  }
  const catchingUp =
    draw(await call("CoachService/GetProgress", request)) > 0 &&
    later("Reviewing your latest rounds…", async (signal) => {
      while (draw(await call("CoachService/GetProgress", { ...request, catchUp: true }, signal)));
      return null;
    });
  const rivals = later("Reading your rivals' moves…", async (signal) => {
    let found;
    do found = await call("CoachService/ListRivals", request, signal);
    while (found.pending);
    return found.rivals.length
      ? h("ul", { class: "saved" }, found.rivals.map(rivalItem))
      : note(
          "Follow real games with the Advisor, under your rivals' names, to learn their habits.",
        );
  });
  fill(
    page,
    h("h1", {}, "Progress"),
    catchingUp,
    left,
    columns(losses, [leaks, panel(h("h2", {}, "What your rivals give away"), rivals)]),
  );
}

/** @param {pb.GetProgressResponse_Mean | undefined} mean */
const figure = (mean) => given(mean).lossPp.toFixed(1) + plusMinus(mean?.standardErrorPp);

/** @param {pb.GetProgressResponse} found */
function lossPanel({ total, periods, pending }) {
  const heading = h("h2", {}, "Points lost a move");
  if (!total) {
    const start = [
      h("a", { href: "#play" }, "Play a match"),
      " or ",
      h("a", { href: "#advisor" }, "follow a real game"),
    ];
    return pending === 0 && panel(heading, h("p", {}, start, ", and your moves are graded here."));
  }
  const ranked = PLAYERS.toSorted(([a], [b]) => given(total[a]).lossPp - given(total[b]).lossPp);
  const rows = ranked.map(([key, name]) =>
    [name, figure(total[key])].map((text) => (key === "you" ? h("strong", {}, text) : text)),
  );
  const byPeriod = periods.map((each) => [datesOf(each), String(each.rounds), figure(each.you)]);
  return panel(
    heading,
    h("p", {}, h("strong", {}, verdictOn(total))),
    note(
      `How far your moves fall short of the advice, over ${counted(total.decisions, "move")} in ${counted(total.rounds, "round")}. Lower is better, and winning a round is worth 100. The bots' figures are for the very same positions.`,
    ),
    table(["Player", "Points lost a move"], rows),
    note("A gap of less than twice the ± figure may be luck."),
    h("h3", {}, "Over time"),
    periods.length > 1
      ? [trend(periods), folded("As a table", table(["When", "Rounds", "You"], byPeriod))]
      : note("A chart appears after 20 rounds."),
  );
}

/** Each bot is set apart from the person only by a gap that luck does not explain. @param {pb.GetProgressResponse_Period} total */
function verdictOn(total) {
  const you = given(total.you);
  if (total.rounds < LEAST_ROUNDS) return `It is too early to say: play ${LEAST_ROUNDS} rounds.`;
  /** @param {number} side */
  const bots = (side) =>
    PLAYERS.slice(1).flatMap(([key, name]) => {
      const { lossPp, standardErrorPp = 0 } = given(total[key]);
      const luck = 2 * Math.hypot(standardErrorPp, you.standardErrorPp ?? 0);
      const gap = lossPp - you.lossPp;
      return (Math.abs(gap) > luck ? Math.sign(gap) : 0) === side ? [name.toLowerCase()] : [];
    });
  const parts = ["worse than", "too close to call against", "better than"].flatMap(
    (words, place) => (bots(place - 1).length ? [`${words} ${listed(bots(place - 1))}`] : []),
  );
  return `Your play is ${parts.toReversed().join("; ")}.`;
}

/** @param {pb.GetProgressResponse_Leak[]} leaks */
function leakPanel(leaks) {
  /** @param {string} theme @param {string} label */
  const drill = (theme, label) =>
    row(h("a", { href: address("train", { theme }), class: "button" }, label));
  const items = leaks.map(({ text, theme, lossPp }) =>
    h(
      "li",
      {},
      h(
        "p",
        {},
        `${inPoints(text)}. That is like giving away ${(lossPp / 100).toFixed(1)} rounds.`,
      ),
      drill(theme, "Drill this leak"),
    ),
  );
  return panel(
    h("h2", {}, "Your costliest leaks"),
    note(items.length ? "A leak is an error that you repeat." : "No error of yours has recurred."),
    items.length > 0 && h("ol", { class: "saved" }, items),
    drill("mine", "Drill all my mistakes"),
  );
}
