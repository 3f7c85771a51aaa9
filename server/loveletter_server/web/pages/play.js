// A match against bots.

import { attempt, button, notify } from "../actions.js";
import { ABORTED, call, given, isRefused } from "../api.js";
import {
  announce,
  columns,
  field,
  fill,
  h,
  lead,
  note,
  panel,
  row,
  select,
  titleRow,
} from "../dom.js";
import { adviceOn, numbers, recommendation, verdict } from "../parts/advice.js";
import { chosenGame, gameSelect, houseRules, useRules } from "../parts/games.js";
import { basis, options, optionsControl } from "../parts/options.js";
import { question } from "../parts/question.js";
import { openReview, recordPanel, savedGames, titleOf, unsavedWarning } from "../parts/records.js";
import { handOf, story, tablePanel } from "../parts/scene.js";
import { keep, load, save } from "../storage.js";
import { nameOf } from "../words.js";

/** @param {string} id */
const open = (id) => void (location.hash = `#play/${id}`);

/** @param {HTMLElement} page @param {string} id */
export async function play(page, id) {
  if (!id) return lobby(page);
  const game = h("div");
  await show(game, given((await call("CoachService/GetMatch", { id })).match));
  const leave = h("a", { href: "#play", class: "button" }, "All matches");
  return fill(page, titleRow(h("h1", {}, "Play"), leave), game);
}

/** @param {HTMLElement} page */
function lobby(page) {
  const menu = gameSelect(() => attempt(menu, () => useRules(chosenGame())));
  const rivals = select([
    ["POLICY_UNSPECIFIED", "The solver (hard)"],
    ["POLICY_COUNTING", "A card counter (medium)"],
    ["POLICY_UNIFORM", "Random play (easy)"],
  ]);
  const start = async () => {
    const request = { game: chosenGame(), rivals: /** @type {pb.Policy} */ (rivals.value) };
    open(given((await call("CoachService/StartMatch", request)).match).id);
  };
  const form = panel(
    field("Game", menu),
    houseRules(() => attempt(menu, () => useRules(chosenGame()))),
    field("Against", rivals),
    tutorField(),
    row(button("Deal", start, { class: "primary" })),
  );
  fill(
    page,
    h("h1", {}, "Play a match"),
    note("The bots see only their own cards. Your match is saved after every move."),
    columns(form, savedGames("matches", open)),
  );
}

function tutorField() {
  const menu = select(
    [
      ["GRADE_INACCURACY", "Stops any error"],
      ["GRADE_MISTAKE", "Stops mistakes and blunders"],
      ["GRADE_BLUNDER", "Stops only blunders"],
      ["GRADE_UNSPECIFIED", "Off"],
    ],
    load("tutor"),
  );
  menu.onchange = () => save("tutor", /** @type {pb.Grade} */ (menu.value));
  return field("Tutor", menu);
}

/** @param {HTMLElement} element @param {pb.Match} match */
async function show(element, match) {
  const { id, step, recordText, assumed } = match,
    scene = given(match.scene);
  keep("matches", { id, title: titleOf(scene), record: recordText, assumed });
  await useRules(given(scene.game));
  const turn = h("div"),
    figures = h("div");
  let hinted = "";

  /** @param {pb.Request<pb.AdvanceMatchRequest>} action */
  async function advance(action) {
    const request = { id, step, ...options(assumed), ...action };
    const answer = await call("CoachService/AdvanceMatch", request).catch(async (error) => {
      if (!isRefused(error, ABORTED)) throw error;
      const latest = await call("CoachService/GetMatch", { id });
      notify("This match had already moved on, perhaps in another tab. Here it is as it stands.");
      return { objection: undefined, ...latest };
    });
    if (answer.objection) return object(answer.objection);
    await show(element, given(answer.match));
    announce(newsOf(given(answer.match?.scene)).join(". "));
    scrollTo(0, 0);
    return lead(element);
  }

  /** @param {pb.ReviewedDecision} objection */
  function object(objection) {
    const { move, text } = given(objection.played);
    const why = button("Why?", () => {
      why.remove();
      lead(fill(warning, verdict(objection)));
    });
    const heading = h(
      "h2",
      {},
      `Tutor: ${text} is a${objection.grade === "GRADE_INACCURACY" ? "n" : ""} ${nameOf(objection.grade).toLowerCase()}`,
    );
    const warning = h(
      "div",
      {},
      h("div", { class: "verdict", "data-grade": objection.grade }, heading),
      basis(objection),
    );
    const back = button("Take it back", () => lead(ask()), { class: "primary" });
    lead(
      fill(
        turn,
        warning,
        row(
          back,
          why,
          button("Play it anyway", () => advance({ move })),
        ),
      ),
    );
  }

  function ask() {
    const asking = question(given(scene.question), ({ move, moveText }) =>
      advance({ move, tutor: moveText === hinted ? undefined : load("tutor") }),
    );
    const hint = button("Hint", async () => {
      const advice = await adviceOn(recordText, id, assumed);
      hinted = given(advice.recommended).text;
      fill(figures, numbers(advice));
      lead(fill(turn, recommendation(advice, asking.makeMove), asking.element));
    });
    return fill(turn, asking.element, handOf(scene), row(hint));
  }

  if (scene.question) ask();
  else
    fill(
      turn,
      ending(match, () => advance({ nextRound: {} })),
    );
  const first = panel(story(newsOf(scene)), turn, unsavedWarning("matches"));
  const settings = panel(
    tutorField(),
    optionsControl(() => show(element, match)),
  );
  fill(element, columns([first, figures], [tablePanel(scene), settings, recordPanel(recordText)]));
}

/** @param {pb.Scene} scene */
const newsOf = (scene) => scene.story.slice(scene.newsFrom);

/** @param {pb.Match} match @param {() => unknown} nextRound */
function ending({ id, scene, recordText, roundRecordText, assumed }, nextRound) {
  const { players, result, round } = given(scene);
  const isOver = players.some(({ wonMatch }) => wonMatch);
  /** Even one round's review gets the whole record, as its hints did. @param {string} label @param {number} fromRound */
  const reviewer = (label, fromRound) =>
    button(label, () => openReview(recordText, { assumed, fromRound }, id));
  return [
    h("h2", {}, result),
    row(
      !isOver && button("Next round", nextRound, { class: "primary" }),
      roundRecordText && reviewer("Review this round", round),
      isOver && reviewer("Review the match", 1),
    ),
  ];
}
