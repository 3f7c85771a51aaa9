// Putting a followed game right: an earlier step, the set-up, the score, or turns that were missed.

import { button } from "../../actions.js";
import { given } from "../../api.js";
import { field, folded, h, note, panel, row, select, titleRow } from "../../dom.js";
import { faceUpPicker } from "../cards.js";
import { endingForm, scoreForm } from "./score.js";
import { forgetSnapshot, snapshotForm } from "./snapshot.js";

/** @typedef {import("./follower.js").Game} Game */

/** @param {string} step */
export const inOneLine = (step) => step.replaceAll("\n", ". ");

/** @param {Game} game @param {boolean} isReal or else a line of the book */
export function mending(game, isReal) {
  const { state, scene } = game;
  const isOver = !scene.question;
  const goesOn = !scene.players.some(({ wonMatch }) => wonMatch);
  const items = state.steps.map((step, place) => {
    const text = place ? inOneLine(step) : "The set-up";
    const change = () => (place ? forms.step(game, place) : forms.setUp(game));
    const control = button("Change", change, { "aria-label": `Change: ${text}` });
    return (place > 0 || isReal) && h("li", {}, h("span", {}, text), control);
  });
  const others = [
    button("Correct the score", () => forms.score(game)),
    goesOn &&
      button(isOver ? "Join the next round in mid-play" : "Lost track? Start from the table", () =>
        forms.snapshot(game),
      ),
    !isOver &&
      !scene.players[scene.seat].isOut &&
      button("Skip to the round's end", () => forms.skip(game)),
  ];
  return panel(
    folded(
      "Put something right",
      isReal && h("div", { class: "choices" }, others),
      h("h3", {}, "The round so far"),
      h("ol", { class: "steps" }, items),
    ),
    state.notes.map((text) => note(text)),
  );
}

/** Each takes the place of the turn until it is done or cancelled. */
export const forms = {
  /** @param {Game} game @param {number} [repair] the place of a step that it replaces */
  score(game, repair, scene = game.scene) {
    const form = scoreForm(scene, (tokens) => game.step({ repair, score: { tokens } }));
    game.show(sheet(game, "The score as it stands", form));
  },

  /** @param {Game} game @param {number} [repair] */
  skip(game, repair, scene = game.scene) {
    const form = endingForm(scene, (skip) => game.step({ repair, skip }));
    game.show(sheet(game, "How did the round end?", form));
  },

  /** @param {Game} game @param {number} repair */
  async step(game, repair) {
    const { scene, asking } = await game.preview({ repair });
    const kind = game.state.stepKinds[repair];
    if (!asking || kind === "STEP_KIND_SCORE") return forms.score(game, repair, scene);
    if (kind === "STEP_KIND_ENDING") return forms.skip(game, repair, scene);
    const was = note(`It was: ${inOneLine(game.state.steps[repair])}. What still fits is kept.`);
    return game.show(sheet(game, "Change a step", was, asking.element), scene);
  },

  /** @param {Game} game */
  setUp(game) {
    const { scene, state } = game,
      old = given(state.setUp);
    if (old.snapshot) return forms.snapshot(game, old);
    let { faceUp } = old;
    const count = given(scene.game?.faceUpCount);
    const starter = select(
      scene.players.map(({ name }, seat) => [String(seat), name]),
      String(old.starter),
    );
    const save = () => game.step({ repair: 0, newRound: { faceUp, starter: +starter.value } });
    return game.show(
      sheet(
        game,
        "Change the set-up",
        note("The turns that still fit are kept."),
        count > 0 && faceUpPicker(count, (cards) => (faceUp = cards), faceUp),
        field("Who went first?", starter),
        row(button("Save", save, { class: "primary" })),
      ),
    );
  },

  /** @param {Game} game @param {pb.FollowGameRequest_NewRound} [old] a snapshot to change */
  snapshot(game, old) {
    const { scene, state } = game;
    const isInPlay = Boolean(scene.question);
    const form = snapshotForm({
      owner: old ? "" : state.recordText,
      game: given(scene.game),
      names: scene.players.map(({ name }) => name),
      seat: scene.seat,
      from: old ?? (isInPlay ? asItLies(scene) : {}),
      done: (newRound) => game.step({ newRound, repair: old && 0 }),
    });
    const replaces =
      isInPlay && !old && note("It takes the place of this round's turns. Undo brings them back.");
    game.show(sheet(game, "What is on the table?", replaces, form));
  },
};

/** What has been told so far, for the person to add to. @param {pb.Scene} scene */
const asItLies = ({ players, faceUp, seat: viewer }) => ({
  faceUp,
  known: players.flatMap(({ hand, isOut }, seat) =>
    seat === viewer || isOut ? [] : hand.map((holds) => ({ seat, holds })),
  ),
  snapshot: {
    piles: players.map(({ discards }) => ({ cards: discards })),
    out: players.flatMap(({ isOut }, seat) => (isOut ? [seat] : [])),
    bets: players.flatMap((player, seat) => player.backs.map((backs) => ({ seat, backs }))),
  },
});

/** @param {Game} game @param {string} title @param {import("../../dom.js").Children} children */
function sheet(game, title, ...children) {
  const cancel = () => {
    forgetSnapshot();
    return game.redraw();
  };
  return panel(titleRow(h("h2", {}, title), button("Cancel", cancel)), children);
}
