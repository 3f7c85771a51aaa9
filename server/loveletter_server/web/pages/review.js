// Stepping through graded records.

import { attempt, button, plainButton } from "../actions.js";
import { Failure, INVALID, call, given, isRefused } from "../api.js";
import { columns, field, fill, h, lead, note, panel, row, select, titleRow } from "../dom.js";
import { markOf, numbers, thinkLonger, verdict } from "../parts/advice.js";
import { chart } from "../parts/chart.js";
import { useRules } from "../parts/games.js";
import { intake } from "../parts/intake.js";
import { options, optionsControl } from "../parts/options.js";
import { drillThis, playOn } from "../parts/practice.js";
import { question } from "../parts/question.js";
import { rangesPanel } from "../parts/ranges.js";
import { tablePanel } from "../parts/scene.js";
import { summary } from "../parts/summary.js";
import { address, here, remember } from "../place.js";
import { forgetDeletedGames } from "../profile.js";
import { shelve, shelved, submit } from "../shelf.js";
import { load, save } from "../storage.js";
import { listed, nameOf } from "../words.js";

/** @typedef {import("../shelf.js").Shelved} Shelved */
/** @typedef {NonNullable<Shelved["found"]>} Found */

/** @param {HTMLElement} page @param {string} matchId of the match that the record came from */
export async function review(page, matchId) {
  const { id, edit } = here().marks;
  if (load("reviewed").length) {
    save("review", { id: await submit(load("reviewed"), { scope: load("scope") }) });
    save("reviewed", []);
  }
  await forgetDeletedGames();
  const [last, draft] = [load("review"), load("draft")];
  const kept = await shelved(id ?? (draft.text && !draft.isSent ? undefined : last.id));
  if (!kept) return intake(page, [], id ? ["That review, or its game, is no longer here."] : []);
  if (edit) return intake(page, kept.records);
  remember(id ? {} : last);
  const faults = [...kept.notes];
  const found = await graded(kept, faults);
  if (!found) return intake(page, kept.records, faults);

  const stepper = h("div");
  /** @param {Found} found */
  async function open({ review, notes }) {
    /** @param {pb.ReviewedDecision} decision */
    const go = async (decision) => {
      await showDecision(stepper, review, notes, decision, go);
      lead(given(stepper.querySelector(".verdict") ?? undefined));
    };
    const first = review.decisions[Number(here().marks.move) - 1];
    await showDecision(
      stepper,
      review,
      notes,
      first ?? review.decisions[review.mistakes[0] ?? 0],
      go,
    );
  }
  const regrade = async (isAfresh = false) => {
    const latest = { ...kept, found: isAfresh ? undefined : (await shelved(kept.id))?.found };
    const notes = [...kept.notes];
    const regraded = await graded(latest, notes);
    if (!regraded) throw new Error(notes.join(" "));
    await open(regraded);
  };
  await open(found);
  const way = matchId
    ? h("a", { href: `#play/${matchId}`, class: "button" }, "Back to the match")
    : h(
        "a",
        { href: address("review", { id: kept.id, edit: 1 }), class: "button" },
        "Another record",
      );
  const settings = panel(optionsControl(regrade), row(button("Grade again", () => regrade(true))));
  return fill(page, titleRow(h("h1", {}, "Review"), way), stepper, columns(settings, null));
}

/**
 * The kept grades, or new ones. A record that is refused is noted, and the rest are reviewed.
 * @param {Shelved} kept @param {string[]} notes @returns {Promise<Found | undefined>}
 */
async function graded(kept, notes) {
  const chosen = options(kept.scope.assumed);
  // Grades from version 1 lack the figure by which moves are ranked, so they are made again.
  const isWhole = kept.found?.review.decisions.every(({ rankedBy }) => rankedBy);
  if (isWhole && kept.found?.options === JSON.stringify(chosen)) return kept.found;
  for (let records = kept.records; records.length; ) {
    try {
      const request = { records, detailed: true, fromRound: kept.scope.fromRound, ...chosen };
      const review = await call("SolverService/ReviewGame", request);
      const idle = records.filter(
        ({ name }) => name && !review.decisions.some(({ record }) => record === name),
      );
      notes.push(...idle.map(({ name }) => `${name} has no move that was graded.`));
      const found = { options: JSON.stringify(chosen), review, notes };
      await shelve({ ...kept, found });
      return found;
    } catch (error) {
      if (!(error instanceof Failure && isRefused(error, INVALID))) throw error;
      const bad = records[Number(error.field.match(/^records\[(\d+)/)?.[1])];
      notes.push(bad?.name ? `${bad.name} is left out. ${error.message}` : error.message);
      records = bad ? records.filter((each) => each !== bad) : [];
    }
  }
  return undefined;
}

/**
 * @param {HTMLElement} element @param {pb.ReviewGameResponse} found @param {string[]} faults
 * @param {pb.ReviewedDecision} decision @param {(decision: pb.ReviewedDecision) => unknown} go
 */
async function showDecision(element, found, faults, decision, go) {
  const { recordText, scene } = await call("CoachService/FollowGame", { view: decision.view });
  await useRules(given(scene?.game));
  const { decisions } = found,
    place = decisions.indexOf(decision);
  remember({ move: place + 1 });
  save("review", { id: here().marks.id, move: place + 1 });
  /** @param {pb.ReviewedRound} round */
  const within = (round) =>
    decisions.filter((each) => each.record === round.record && each.round === round.number);
  const rounds = found.rounds.filter((round) => within(round).length);
  const current = rounds.findIndex((round) => within(round).includes(decision));
  const titles = rounds.map(({ record, number }) =>
    record ? `${record}, round ${number}` : `Round ${number}`,
  );
  const menu = select(
    titles.map((title, index) => [String(index), title]),
    String(current),
  );
  menu.onchange = () =>
    attempt(menu, async () => {
      await showDecision(element, found, faults, within(rounds[Number(menu.value)])[0], go);
      element.querySelector("select")?.focus();
    });

  const [trial, grade, figures] = [h("div"), h("div"), h("div")];
  let effort = 1;
  /** @param {pb.Move | undefined} move @param {number} effort @param {AbortSignal} [signal] */
  async function judged(move, effort, signal) {
    const request = { view: decision.view, move, effort, ...options(decision.rivals) };
    return given((await call("CoachService/JudgeMove", request, signal)).decision);
  }
  /** @param {pb.ReviewedDecision} latest */
  function showGrade(latest) {
    const advice = given(latest.advice);
    const longer = thinkLonger(
      advice,
      (more, signal) => judged(decision.played?.move, more, signal),
      (better) => {
        effort = better.effort;
        fill(trial, offer);
        lead(showGrade(better));
      },
    );
    fill(figures, numbers(advice));
    return fill(
      grade,
      verdict(latest),
      latest !== decision && note("The chart and the totals keep the first, quicker grade."),
      longer,
    );
  }
  const tryAnother = () => {
    const asking = question(
      given(scene?.question),
      async ({ move }) => {
        const tried = await judged(move, effort);
        fill(figures, numbers(given(tried.advice)));
        lead(fill(trial, verdict(tried), offer));
      },
      true,
    );
    const cancel = plainButton("Cancel", () => fill(trial, offer).querySelector("button")?.focus());
    lead(fill(trial, asking.element, row(cancel)));
  };
  const offer = row(
    button("Try another move", tryAnother),
    playOn(recordText, decision.round),
    markOf(decision.grade) && drillThis(recordText, decision.rivals),
  );
  /** @param {string} label @param {pb.ReviewedDecision | undefined} target */
  const step = (label, target) =>
    button(label, () => go(given(target)), { disabled: !target, "data-repeats": true });
  const steps = panel(
    rounds.length > 1 ? field("Round", menu) : h("h2", {}, titles[0]),
    chart(rounds[current], within(rounds[current]), decision, (each) =>
      attempt(steps, () => go(each)),
    ),
    row(
      step("Previous", decisions[place - 1]),
      step("Next", decisions[place + 1]),
      note(`Move ${place + 1} of ${decisions.length}`),
    ),
    note(h("bdi", {}, decision.player), ` held ${listed(decision.hand.map(nameOf))}.`),
    showGrade(decision),
    fill(trial, offer),
  );
  const table = tablePanel({ ...given(scene), round: decision.round });
  fill(
    element,
    faults.map((text) => h("p", { class: "warning" }, text)),
    columns(
      [steps, figures, rangesPanel({ recordText }, decision.played)],
      [summary(found, go), table],
    ),
  );
}
