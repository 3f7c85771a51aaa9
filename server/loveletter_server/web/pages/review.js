// Stepping through graded records.

import { attempt, button } from "../actions.js";
import { Failure, INVALID, call, given, isRefused } from "../api.js";
import {
  columns,
  field,
  fill,
  h,
  lead,
  note,
  panel,
  row,
  select,
  table,
  titleRow,
} from "../dom.js";
import { markOf, numbers, verdict } from "../parts/advice.js";
import { chart } from "../parts/chart.js";
import { useRules } from "../parts/games.js";
import { assuming, options, optionsControl } from "../parts/options.js";
import { question } from "../parts/question.js";
import { advisorLink, readRecord } from "../parts/records.js";
import { tablePanel } from "../parts/scene.js";
import { load, save } from "../storage.js";
import { nameOf, plusMinus } from "../words.js";

const MISTAKES_SHOWN = 5;

/** @param {HTMLElement} page @param {string} matchId of the match that the record came from */
export async function review(page, matchId) {
  const records = load("reviewed");
  if (!records.length) return intake(page);
  return results(page, records, load("scope"), matchId).catch((error) => {
    if (!isRefused(error, INVALID)) throw error;
    return intake(page, records[0].text, error);
  });
}

/** @param {HTMLElement} page @param {string} pasted @param {unknown} [failure] of that record */
async function intake(page, pasted = "", failure) {
  const example =
    "face up: Guard, Priest, Handmaid\nAnn holds Priest\nAnn draws Guard\nAnn plays Priest on Bo\nBo shows King\nBo plays Guard on Ann naming Baron\nAnn draws Baron\nAnn plays Baron on Bo\n";
  const box = h("textarea", { rows: 10, spellcheck: "false" }, pasted);
  const picker = h("input", { type: "file", multiple: true, accept: ".txt,text/plain" });
  const start = button("Review", () => results(page, [{ name: "", text: box.value }]), {
    class: "primary",
  });
  /** @param {File[]} files */
  const take = (files) =>
    files.length > 0 &&
    attempt(picker, async () => {
      const texts = await Promise.all(files.map(readRecord));
      await results(
        page,
        files.map(({ name }, place) => ({ name, text: texts[place] })),
      );
    });
  picker.onchange = () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  };
  const form = panel(
    field("Paste a record", box),
    row(
      start,
      button("Use an example", () => (box.value = example)),
    ),
    field("Or drop files here, or choose them", picker),
  );
  form.ondragover = (event) => event.preventDefault();
  form.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  };
  fill(
    page,
    h("h1", {}, "Review a game"),
    note("Each move is judged on what its player knew."),
    columns(form, null),
  );
  if (failure) await attempt(start, () => Promise.reject(failure));
}

/**
 * @param {HTMLElement} page @param {pb.ReviewGameRequest_Record[]} records
 * @param {import("../storage.js").Scope} scope
 */
async function results(page, records, scope = {}, matchId = "") {
  const request = {
    records,
    detailed: true,
    fromRound: scope.fromRound,
    ...options(scope.assumed),
  };
  const found = await call("SolverService/ReviewGame", request).catch((error) => {
    const place = error instanceof Failure && error.field.match(/\d+/)?.[0];
    const name = place && records[Number(place)].name;
    throw name ? new Error(`${name}: ${error.message}`) : error;
  });
  save("reviewed", records);
  save("scope", scope);
  const stepper = h("div");
  /** @param {pb.ReviewedDecision} decision */
  const go = async (decision) => {
    await showDecision(stepper, found, decision, go);
    lead(given(stepper.querySelector(".verdict") ?? undefined));
  };
  await showDecision(stepper, found, found.decisions[found.mistakes[0] ?? 0], go);
  const another = button("Another record", async () => {
    save("reviewed", []);
    await intake(page);
    lead(page);
  });
  const back = h("a", { href: `#play/${matchId}`, class: "button" }, "Back to the match");
  const settings = panel(optionsControl(() => results(page, records, scope, matchId)));
  fill(
    page,
    titleRow(h("h1", {}, "Review"), matchId ? back : another),
    stepper,
    columns(settings, null),
  );
  lead(page);
}

/**
 * @param {HTMLElement} element @param {pb.ReviewGameResponse} found
 * @param {pb.ReviewedDecision} decision @param {(decision: pb.ReviewedDecision) => unknown} go
 */
async function showDecision(element, found, decision, go) {
  const { recordText, scene } = await call("CoachService/FollowGame", { view: decision.view });
  await useRules(given(scene?.game));
  const { decisions } = found,
    place = decisions.indexOf(decision);
  /** @param {pb.ReviewedRound} round */
  const within = (round) =>
    decisions.filter((each) => each.record === round.record && each.round === round.number);
  const rounds = found.rounds.filter((round) => within(round).length);
  const current = rounds.findIndex((round) => within(round).includes(decision));
  const menu = select(
    rounds.map(({ record, number }, index) => [
      String(index),
      record ? `${record}, round ${number}` : `Round ${number}`,
    ]),
    String(current),
  );
  menu.onchange = () => attempt(menu, () => go(within(rounds[Number(menu.value)])[0]));

  const trial = h("div");
  const tryAnother = () => {
    const asking = question(
      given(scene?.question),
      async ({ move }) => {
        const request = { view: decision.view, move, ...options(decision.rivals) };
        const judged = await call("CoachService/JudgeMove", request);
        lead(fill(trial, verdict(given(judged.decision)), offer));
      },
      true,
    );
    lead(fill(trial, asking.element));
  };
  const offer = row(
    button("Try another move", tryAnother),
    h("a", { href: advisorLink(recordText), class: "button" }, "Play on from here"),
  );
  const steps = panel(
    rounds.length > 1 && field("Round", menu),
    chart(rounds[current], within(rounds[current]), decision, (each) =>
      attempt(steps, () => go(each)),
    ),
    row(
      button("Previous", () => go(decisions[place - 1]), { disabled: place === 0 }),
      button("Next", () => go(decisions[place + 1]), { disabled: place === decisions.length - 1 }),
      note(`Move ${place + 1} of ${decisions.length}`),
    ),
    note(h("bdi", {}, decision.player), ` held ${decision.hand.map(nameOf).join(" and ")}.`),
    verdict(decision),
    fill(trial, offer),
  );
  const table = tablePanel({ ...given(scene), round: decision.round });
  fill(element, columns([steps, numbers(given(decision.advice))], [summary(found, go), table]));
}

/** @param {pb.ReviewGameResponse} found @param {(decision: pb.ReviewedDecision) => unknown} go */
function summary({ decisions, mistakes, players, notes, rivals }, go) {
  const errors = mistakes.slice(0, MISTAKES_SHOWN).map((place) => {
    const { grade, player, played, round } = decisions[place];
    const label = `${markOf(grade)} ${player}, round ${round}: ${played?.text} (−${played?.lossPp.toFixed(1)})`;
    return button(label, () => go(decisions[place]));
  });
  /** @param {number | undefined} pp */
  const tokens = (pp = 0) =>
    (pp / 100).toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 2 });
  const accounts = players.map((player) => [
    player.rounds > 0 &&
      note(
        h("bdi", {}, player.name),
        `: ${tokens(player.split?.resultPp)} tokens against the table's mean, from skill ${tokens(player.split?.skillPp)}, `,
        `rivals' errors ${tokens(player.split?.giftsPp)} and luck ${tokens(player.split?.luckPp)}.`,
      ),
    player.leaks.map(({ text }) => note(`${text}.`)),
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
    accounts,
    note(assuming(rivals)),
    notes.map((text) => note(text)),
  );
}
