// A game followed by taps, with advice on each of the viewer's turns.

import { button, later, notify } from "../../actions.js";
import { call, given } from "../../api.js";
import { announce, columns, fill, h, lead, note, panel, row } from "../../dom.js";
import { adviceOn, numbers, recommendation, thinkLonger } from "../advice.js";
import { faceUpPicker } from "../cards.js";
import { useRules } from "../games.js";
import { optionsControl } from "../options.js";
import { question } from "../question.js";
import { rangesPanel } from "../ranges.js";
import { openReview, recordPanel } from "../records.js";
import { tablePanel } from "../scene.js";
import { forms, inOneLine, mending } from "./mending.js";
import { rivalsAt, rivalsPanel } from "./reputations.js";
import { isBegun } from "./snapshot.js";

/** @typedef {pb.Request<pb.FollowGameRequest>} Request */

/**
 * @typedef {object} Host The page that a game is followed on.
 * @property {string} id of the game
 * @property {(state: pb.FollowGameResponse) => Promise<pb.FollowGameResponse | undefined>} keep
 *   It gives the game as another tab has left it, if that is why nothing was kept.
 * @property {() => Promise<pb.ListRivalsResponse_Rival[]>} [rivals] Only a real game has them.
 */

/**
 * @typedef {object} Game What the parts of the screen work on.
 * @property {pb.FollowGameResponse} state
 * @property {pb.Scene} scene
 * @property {(request: Request) => Promise<void>} step
 * @property {(request: Request) => Promise<{ scene: pb.Scene, asking: Asking }>} preview
 * @property {(first: Child, beside?: pb.Scene) => void} show Something in place of the turn.
 * @property {() => Promise<void>} redraw
 */
/** @typedef {import("../../dom.js").Child} Child */
/** @typedef {ReturnType<typeof question> | undefined} Asking */

/** @param {Request} request */
export const followGame = (request) =>
  call("CoachService/FollowGame", { playing: "CARD_UNSPECIFIED", ...request });

/**
 * @param {HTMLElement} element @param {pb.FollowGameResponse} state @param {Host} host
 * @returns {Promise<void>}
 */
export async function follower(element, state, host) {
  const { recordText, ahead } = state,
    scene = given(state.scene);
  await useRules(given(scene.game));
  const newer = await host.keep(state);
  if (newer) {
    await follower(element, newer, host);
    notify("This game went on in another tab, so that tap was not used. Here it is as it stands.");
    return;
  }

  /** @param {pb.Scene} scene @param {Request} where in the game it is */
  function askingAt(scene, where) {
    /** @param {pb.Card} playing */
    const unfold = async (playing) =>
      given((await followGame({ recordText, ahead, ...where, playing })).scene?.question)
        .choices[0];
    /** @param {pb.Question_Choice} choice */
    const tell = ({ events }) => game.step({ ...where, tell: { events } });
    return scene.question && question(scene.question, tell, false, unfold);
  }

  /** @type {Game} */
  const game = {
    state,
    scene,
    async step(request) {
      const next = await followGame({ recordText, ahead, ...request });
      await follower(element, next, host);
      announce(next.warnings.join(" ") || (next.scene?.story.at(-1) ?? ""));
      lead(element);
    },
    async preview(where) {
      const scene = given((await followGame({ recordText, ahead, ...where })).scene);
      return { scene, asking: askingAt(scene, where) };
    },
    show(first, beside = scene) {
      lead(fill(element, columns(first, tablePanel(beside))));
    },
    redraw: () => game.step({}),
  };
  if (host.rivals && isBegun(recordText)) return forms.snapshot(game);
  draw(element, game, host, askingAt(scene, {}));
}

/** @param {HTMLElement} element @param {Game} game @param {Host} host @param {Asking} asking */
function draw(element, game, host, asking) {
  const { state, scene } = game;
  const [figures, advised] = [h("div"), h("div")];
  const advise = () =>
    fill(advised, asking && scene.isDecision && advice(game, host, asking, figures));
  const isOut = scene.players[scene.seat].isOut;
  const turn = panel(
    warnings(game),
    asking?.element ?? ending(game, host),
    // It comes below the question, so that nothing moves under a finger when it arrives.
    advise(),
    asking && isOut && row(button("Skip to the round's end", () => forms.skip(game))),
    history(game),
  );
  const settings = panel(optionsControl(advise));
  fill(
    element,
    columns(
      [turn, mending(game, Boolean(host.rivals))],
      [
        tablePanel({ ...scene, story: [] }),
        figures,
        rivalsPanel(host, scene),
        settings,
        recordPanel(state.recordText, host.id),
      ],
    ),
  );
}

/** @param {Game} game @param {Host} host @param {NonNullable<Asking>} asking @param {Element} figures */
const advice = ({ state, scene }, host, asking, figures) =>
  later("Working out the advice…", async (signal) => {
    const reputations = (await rivalsAt(host, scene)).map(({ reputation }) => given(reputation));
    const { recordText } = state,
      element = h("div");
    /** @param {number} effort @param {AbortSignal} signal */
    const ask = (effort, signal) =>
      adviceOn(recordText, host.id, undefined, signal, { reputations, effort });
    /** @param {pb.RecommendMoveResponse} advice */
    function show(advice) {
      const isAssumed = (/** @type {string} */ text) =>
        (Boolean(state.setUp?.snapshot) || reputations.length > 0) &&
        advice.notes.some((each) => text.includes(each));
      fill(
        figures,
        numbers({ ...advice, warnings: advice.warnings.filter((w) => !isAssumed(w)) }),
        rangesPanel({ recordText }, advice.recommended),
      );
      announce(`The advice: ${advice.recommended?.text}`);
      const longer = thinkLonger(advice, ask, (better) => lead(show(better)));
      const box = recommendation(advice, asking.makeMove, longer);
      box.append(...advice.warnings.filter(isAssumed).map((text) => note(text)));
      return fill(element, box);
    }
    return show(await ask(1, signal));
  });

/** @param {Game} game */
function warnings({ state, step }) {
  const forget = button("Forget the later steps", () => step({ forget: {} }));
  return (
    state.warnings.length > 0 &&
    h(
      "div",
      { class: "warning" },
      h("h2", {}, "After your change"),
      state.warnings.map((text) => h("p", {}, text)),
      state.ahead?.isWaiting && row(forget),
    )
  );
}

/** @param {Game} game */
function history({ state, step }) {
  const { canUndo, canRedo, lastDone } = state;
  return row(
    button("Undo", () => step({ undo: {} }), { disabled: !canUndo }),
    canRedo && button("Redo", () => step({ redo: {} })),
    note(canUndo && inOneLine(lastDone)),
  );
}

/** @param {Game} game @param {Host} host */
function ending(game, host) {
  const { scene, state, step } = game;
  const count = given(scene.game?.faceUpCount);
  const goesOn = !scene.players.some(({ wonMatch }) => wonMatch);
  /** @param {pb.Card[]} faceUp */
  const deal = (faceUp) => faceUp.length === count && step({ newRound: { faceUp } });
  return [
    h("h2", {}, scene.result),
    h("p", {}, scene.ending),
    row(
      goesOn && !count && button("Next round", () => deal([]), { class: "primary" }),
      button("Review my moves", () => openReview(state.recordText, host.rivals && host.id)),
    ),
    goesOn && count > 0 && [h("h3", {}, "Next round"), faceUpPicker(count, deal)],
  ];
}
