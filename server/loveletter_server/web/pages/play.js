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
import { numbers, verdict, withHint } from "../parts/advice.js";
import { caveat, chosenGame, gameSelect, houseRules, useRules } from "../parts/games.js";
import { basis, options, optionsControl } from "../parts/options.js";
import { drillThis } from "../parts/practice.js";
import { question } from "../parts/question.js";
import { openReview, recordPanel } from "../parts/records.js";
import { savedGames } from "../parts/saved.js";
import { newsOf, story, tablePanel } from "../parts/scene.js";
import { go } from "../place.js";
import { profile } from "../profile.js";
import { load, save } from "../storage.js";
import { nameOf, percent } from "../words.js";

/** @param {string} id */
const open = (id) => go(`play/${id}`);

/** @param {pb.Game} game @param {pb.Policy} rivals */
async function deal(game, rivals) {
  const { match } = await call("CoachService/StartMatch", { game, rivals, profile: profile() });
  open(given(match).id);
}

/** @param {HTMLElement} page @param {string} id */
export async function play(page, id) {
  if (!id) return lobby(page);
  const game = h("div");
  const leave = h("a", { href: "#play", class: "button" }, "All matches");
  fill(page, titleRow(h("h1", {}, "Play"), leave), game);
  return show(game, given((await call("CoachService/GetMatch", { id, profile: profile() })).match));
}

/** @param {HTMLElement} page */
async function lobby(page) {
  const details = h("div");
  async function chooseGame() {
    fill(details);
    const game = chosenGame();
    await useRules(game);
    const { element, chosen } = botField(
      game,
      (await call("CoachService/ListBots", { game })).bots,
    );
    const start = button("Deal", () => deal(game, chosen()), { class: "primary" });
    fill(details, caveat(), element, tutorField(), row(start));
  }
  const menu = gameSelect(() => attempt(menu, chooseGame));
  fill(
    page,
    h("h1", {}, "Play a match"),
    note("The bots see only their own cards. Your match is saved after every move."),
    columns(
      panel(
        field("Game", menu),
        houseRules(() => attempt(menu, chooseGame)),
        details,
      ),
      savedGames("matches", open),
    ),
  );
  await chooseGame();
}

/** @param {pb.Game} game @param {pb.ListBotsResponse_Bot[]} bots weakest first */
function botField(game, bots) {
  const usual = bots.find(({ policy }) => policy === load("bot")) ?? given(bots.at(-1));
  const menu = select(
    bots.map(({ policy, label }, level) => [policy, `Level ${level + 1}: ${label}`]),
    usual.policy,
  );
  const about = note();
  const describe = () => {
    const { description, win, standardError } = bots[menu.selectedIndex];
    fill(
      about,
      `${description}.`,
      win !== undefined &&
        ` Among beginners it wins ${percent(win)}${standardError < 0.005 ? "" : ` ± ${Math.round(100 * standardError)}`} of rounds, where an even share is ${percent(1 / game.players)}.`,
    );
  };
  const chosen = () => bots[menu.selectedIndex].policy;
  menu.onchange = () => {
    save("bot", chosen());
    describe();
  };
  describe();
  return { element: h("div", { class: "explained" }, field("Against", menu), about), chosen };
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
  await useRules(given(scene.game));
  const turn = h("div"),
    figures = h("div");

  /** @param {pb.Request<pb.AdvanceMatchRequest>} action */
  async function advance(action) {
    const mine = { id, profile: profile() };
    const request = { ...mine, step, ...options(assumed), ...action };
    const answer = await call("CoachService/AdvanceMatch", request).catch(async (error) => {
      if (!isRefused(error, ABORTED)) throw error;
      const latest = await call("CoachService/GetMatch", mine);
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
      why.replaceWith(drillThis(recordText, objection.rivals));
      fill(figures, numbers(given(objection.advice)));
      lead(fill(warning, verdict(objection)));
    });
    const grade = `a${objection.grade === "GRADE_INACCURACY" ? "n" : ""} ${nameOf(objection.grade).toLowerCase()}`;
    const heading = h("h2", {}, `Tutor: ${text} is ${grade}`);
    const warning = h(
      "div",
      {},
      h("div", { class: "verdict", "data-grade": objection.grade }, heading),
      basis(objection),
    );
    const back = button("Take it back", () => lead(ask()), { class: "primary" });
    const insist = button("Play it anyway", () => advance({ move }));
    lead(fill(turn, warning, row(back, why, insist)));
  }

  function ask() {
    const asking = question(given(scene.question), ({ move, moveText }) =>
      advance({ move, tutor: moveText === hinted() ? undefined : load("tutor") }),
    );
    const hinted = withHint(turn, figures, asking, scene, match);
    return turn;
  }

  if (scene.question) ask();
  else
    fill(
      turn,
      ending(match, () => advance({ nextRound: {} })),
    );
  const first = panel(story(newsOf(scene)), turn);
  const settings = panel(
    tutorField(),
    optionsControl(() => show(element, match)),
  );
  fill(
    element,
    columns([first, figures], [tablePanel(scene), settings, recordPanel(recordText, id)]),
  );
}

/** @param {pb.Match} match @param {() => unknown} nextRound */
function ending({ id, scene, recordText, roundRecordText, assumed, bot }, nextRound) {
  const { game, players, result, ending, round } = given(scene);
  const isOver = players.some(({ wonMatch }) => wonMatch);
  /** Even one round's review gets the whole record, as its hints did. @param {string} label @param {number} fromRound */
  const reviewer = (label, fromRound) =>
    button(label, () => openReview(recordText, id, { assumed, fromRound }, { isInMatch: true }));
  return [
    h("h2", {}, result),
    h("p", {}, ending),
    row(
      isOver
        ? button("Play again", () => deal(given(game), bot), { class: "primary" })
        : button("Next round", nextRound, { class: "primary" }),
      roundRecordText && reviewer("Review this round", round),
      isOver && reviewer("Review the match", 1),
    ),
  ];
}
