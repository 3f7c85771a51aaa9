// A game followed by taps, with advice on each of the viewer's turns.

import { button, later, notify } from "../actions.js";
import { call, given } from "../api.js";
import { announce, columns, fill, h, lead, note, panel, row } from "../dom.js";
import { adviceOn, numbers, recommendation } from "./advice.js";
import { faceUpPicker } from "./cards.js";
import { useRules } from "./games.js";
import { optionsControl } from "./options.js";
import { question } from "./question.js";
import { openReview, recordPanel } from "./records.js";
import { tablePanel } from "./scene.js";

/**
 * What came of keeping a step. `newer` is the record, if another tab has gone on meanwhile.
 * @typedef {{ newer?: string, warning?: import("../dom.js").Child }} Saved
 */

/**
 * @param {HTMLElement} element @param {pb.FollowGameResponse} state @param {string} id
 * @param {(state: pb.FollowGameResponse) => Promise<Saved>} changed
 * @returns {Promise<void>}
 */
export async function follower(element, state, id, changed = async () => ({})) {
  const { recordText } = state,
    scene = given(state.scene);
  const { newer, warning } = await changed(state);
  if (newer) {
    const latest = await call("CoachService/FollowGame", { recordText: newer });
    notify("This game went on in another tab, so that tap was not used. Here it is as it stands.");
    return follower(element, latest, id, changed);
  }
  await useRules(given(scene.game));

  /** @param {pb.Request<pb.FollowGameRequest>} request */
  async function step(request) {
    const next = await call("CoachService/FollowGame", { recordText, ...request });
    await follower(element, next, id, changed);
    announce(next.scene?.story.at(-1) ?? "");
    lead(element);
  }

  const asking =
    scene.question && question(scene.question, ({ events }) => step({ tell: { events } }));
  const moves = h("div"),
    beliefs = h("div");
  const advised =
    asking &&
    scene.isDecision &&
    later("Working out the advice…", async (signal) => {
      const advice = await adviceOn(recordText, id, undefined, signal);
      const figures = numbers(advice);
      fill(moves, figures[0]);
      fill(beliefs, figures[1]);
      announce(`The advice: ${advice.recommended?.text}`);
      return recommendation(advice, asking.makeMove);
    });
  const undo = row(
    button("Undo", () => step({ undo: {} }), { disabled: !state.canUndo }),
    note(scene.story.at(-1)),
  );
  const turn = panel(advised, asking?.element ?? ending(scene, recordText, step), undo, warning);
  const notes = state.notes.map((text) => note(text));
  const settings = panel(optionsControl(() => step({})));
  fill(
    element,
    columns([turn, notes, settings, moves], [beliefs, tablePanel(scene), recordPanel(recordText)]),
  );
}

/**
 * @param {pb.Scene} scene @param {string} record
 * @param {(request: pb.Request<pb.FollowGameRequest>) => unknown} step
 */
function ending(scene, record, step) {
  const count = given(scene.game?.faceUpCount);
  const goesOn = !scene.players.some(({ wonMatch }) => wonMatch);
  /** @param {pb.Card[]} faceUp */
  const deal = (faceUp) => faceUp.length === count && step({ newRound: { faceUp } });
  return [
    h("h2", {}, scene.result),
    h("p", {}, scene.ending),
    row(
      goesOn && !count && button("Next round", () => deal([]), { class: "primary" }),
      button("Review my moves", () => openReview(record)),
    ),
    goesOn && count > 0 && [h("h3", {}, "Next round"), faceUpPicker(count, deal)],
  ];
}
