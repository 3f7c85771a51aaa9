// Drills, and the progress made in them.

import { attempt, button } from "../actions.js";
import { call, given } from "../api.js";
import { columns, field, fill, h, lead, note, panel, row, select, table } from "../dom.js";
import { numbers, verdict } from "../parts/advice.js";
import { chosenGame, gameSelect, houseRules, useRules } from "../parts/games.js";
import { options, optionsControl } from "../parts/options.js";
import { question } from "../parts/question.js";
import { story, tablePanel } from "../parts/scene.js";
import { counted } from "../words.js";

/** @param {HTMLElement} page */
export async function train(page) {
  const drill = h("div");
  fill(page, h("h1", {}, "Train"), drill);
  await pose(drill, "");
}

/** @param {HTMLElement} element @param {string} theme */
async function pose(element, theme, fresh = false) {
  const game = chosenGame();
  const posed = await call("CoachService/PoseDrill", {
    game,
    theme,
    fresh,
    rivals: options().rivals,
  });
  await useRules(game);
  const scene = given(posed.scene),
    progress = given(posed.progress);
  /** @param {string} about */
  const next = async (about = theme, skipping = false) => {
    await pose(element, about, skipping);
    scrollTo(0, 0);
    lead(element);
  };

  const turn = h("div"),
    figures = h("div"),
    scores = panel(tallies(progress));
  const asking = question(given(scene.question), async ({ move }) => {
    const request = { recordText: posed.recordText, move, ...options() };
    const answer = await call("CoachService/AnswerDrill", request);
    const decision = given(answer.decision);
    fill(figures, numbers(given(decision.advice)));
    fill(scores, tallies(given(answer.progress)));
    lead(fill(turn, verdict(decision), row(button("Next drill", next, { class: "primary" }))));
  });
  fill(turn, asking.element, row(button("Skip", () => next(theme, true))));

  const games = gameSelect(() => attempt(games, () => next("")));
  /** @type {[string, string][]} */
  const topics = progress.themes.map((each) => [each.theme, each.label]);
  const themes = select([["", "Any position"], ...topics], theme);
  themes.onchange = () => attempt(themes, () => next(themes.value));
  const intro = posed.missedBefore
    ? "You missed this one before."
    : "One natural move here is a mistake.";
  const who = `${intro} You are ${scene.players[scene.seat].name}.`;
  fill(
    element,
    columns(
      [panel(note(who), story(scene.story), turn), figures],
      [
        tablePanel(scene),
        panel(
          field("Game", games),
          houseRules(() => attempt(games, () => next(""))),
          field("Theme", themes),
          optionsControl(),
        ),
        scores,
      ],
    ),
  );
}

/** @param {pb.DrillProgress} progress */
function tallies({ total, themes, missed }) {
  const weakestFirst = themes
    .filter(({ answered }) => answered)
    .sort((a, b) => b.meanLossPp - a.meanLossPp);
  const rows = [given(total), ...weakestFirst].map(({ label, answered, errors, meanLossPp }) => [
    label,
    `${answered - errors} of ${answered}`,
    meanLossPp.toFixed(1),
  ]);
  return [
    h("h2", {}, "Your progress"),
    total?.answered
      ? table(["Theme", "Right", "Points lost"], rows)
      : note("No drill answered yet."),
    missed > 0 && note(`${counted(missed, "missed drill")} will come back.`),
  ];
}
