// Drills, and the progress made in them.

import { attempt, button } from "../actions.js";
import { NOT_FOUND, call, given, isRefused } from "../api.js";
import { columns, field, fill, folded, h, lead, note, panel, row, select, table } from "../dom.js";
import { numbers, verdict } from "../parts/advice.js";
import { chosenGame, gameSelect, houseRules, keyOf, useRules } from "../parts/games.js";
import { options, optionsControl } from "../parts/options.js";
import { question } from "../parts/question.js";
import { rangesPanel } from "../parts/ranges.js";
import { handOf, linesOf, story, tablePanel } from "../parts/scene.js";
import { here, newId, remember } from "../place.js";
import { profile } from "../profile.js";
import { counted } from "../words.js";

const LINES_SHOWN = 5;
/** @type {[string, string]} */
const ANY = ["", "Any position"];

/** @param {HTMLElement} page */
export async function train(page) {
  const drill = h("div");
  const themes = select([ANY, ["mine", "My mistakes"]], here().marks.theme);
  const games = gameSelect(() =>
    turnTo(games, themes.value.startsWith("mine") ? themes.value : ""),
  );
  themes.onchange = () => turnTo(themes, themes.value);

  /** @param {Element} menu @param {string} theme */
  function turnTo(menu, theme) {
    remember({ table: keyOf(chosenGame()), theme, drill: "", receipt: "" }, { isStep: true });
    fill(drill);
    attempt(menu, () => pose());
  }

  /** The address names the drill, so that a reload asks the same one and counts it once. */
  async function pose({ isNew = false, fresh = false } = {}) {
    const { theme = "", drill: recordText, receipt } = here().marks;
    const request = {
      game: chosenGame(),
      theme,
      fresh,
      rivals: options().rivals,
      profile: profile(),
    };
    const posed = await call("CoachService/PoseDrill", {
      ...request,
      recordText: isNew ? "" : recordText,
    }).catch((error) => {
      if (!isRefused(error, NOT_FOUND) || error.field !== "theme") throw error;
      const advice = "Play a match, or follow a game with the Advisor, and come back.";
      fill(
        drill,
        panel(h("h2", {}, "Nothing to drill"), h("p", {}, `${error.message}. ${advice}`)),
      );
    });
    if (!posed) return;
    await useRules(given(posed.scene?.game));
    games.value = keyOf(given(posed.scene?.game)); // A mistake may be from another game.
    const mine = (!isNew && receipt) || newId();
    remember({ table: keyOf(chosenGame()), drill: posed.recordText, receipt: mine });
    const topics = [...posed.ownThemes, ...given(posed.progress).themes];
    const menu = select([ANY, ...topics.map((each) => pair(each))], theme);
    fill(themes, [...menu.options]).value = theme;
    /** @param {boolean} isSkipped */
    const next = async (isSkipped) => {
      await pose({ isNew: true, fresh: isSkipped });
      scrollTo(0, 0);
      lead(drill);
    };
    fill(drill, asked(posed, theme, mine, next));
  }

  const menus = h("div", { class: "pair" }, field("Game", games), field("Theme", themes));
  fill(
    page,
    h("h1", {}, "Train"),
    menus,
    drill,
    columns(
      null,
      panel(
        houseRules(() => turnTo(games, "")),
        optionsControl(),
      ),
    ),
  );
  await pose();
}

/** @param {pb.DrillProgress_Tally} tally @returns {[string, string]} */
const pair = ({ theme, label }) => [theme, label];

/**
 * @param {pb.PoseDrillResponse} posed @param {string} theme @param {string} receipt
 * @param {(isSkipped: boolean) => unknown} next
 */
function asked({ recordText, assumed, missedBefore, ...posed }, theme, receipt, next) {
  const scene = given(posed.scene);
  const turn = h("div"),
    figures = h("div"),
    scores = panel(tallies(given(posed.progress)));
  const asking = question(given(scene.question), async ({ move }) => {
    const request = { recordText, move, receipt, profile: profile(), ...options(assumed) };
    const answer = await call("CoachService/AnswerDrill", request);
    const decision = given(answer.decision);
    fill(figures, numbers(given(decision.advice)), rangesPanel({ recordText }, decision.played));
    fill(scores, tallies(given(answer.progress)));
    const onward = button("Next drill", () => next(false), { class: "primary" });
    lead(fill(turn, verdict(decision), row(onward)));
  });
  fill(turn, asking.element, handOf(scene), row(button("Skip", () => next(true))));
  const fresh = theme.startsWith("mine")
    ? "You went wrong here in a game."
    : "One natural move here is a mistake.";
  const lines = linesOf(scene);
  const earlier = lines.length > LINES_SHOWN + 2 ? lines.slice(0, -LINES_SHOWN) : [];
  const { name } = scene.players[scene.seat];
  const intro = note(
    missedBefore ? "You missed this one before." : fresh,
    name !== "You" && ` You are ${name}.`,
  );
  return columns(
    [
      panel(
        intro,
        earlier.length > 0 && folded("Earlier in the round", story(earlier)),
        story(lines.slice(earlier.length)),
        turn,
      ),
      figures,
    ],
    [tablePanel({ ...scene, round: 0 }), scores],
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
    h("h2", {}, "Your drills"),
    total?.answered
      ? [
          table(["Theme", "Right", "Points lost a drill"], rows),
          note("Points lost is an average. Winning a round is worth 100."),
        ]
      : note("No drill answered yet."),
    missed > 0 && note(`${counted(missed, "missed drill")} will come back.`),
  ];
}
