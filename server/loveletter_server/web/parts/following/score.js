// Asking for tokens: the score, and what a skipped ending paid.

import { button, plainButton } from "../../actions.js";
import { field, h, note, row, select } from "../../dom.js";
import { rules } from "../games.js";

const MOST_IN_A_ROUND = 4;

/** @param {string[]} names @param {number[]} counts @param {number} most */
export function tokenFields(names, counts, most) {
  const choices = Array.from({ length: most + 1 }, (_, count) => String(count));
  const menus = counts.map((count) =>
    select(
      choices.map((text) => [text, text]),
      String(count),
    ),
  );
  const fields = menus.map((menu, seat) => field(names[seat], menu));
  const read = () => menus.map((menu) => Number(menu.value));
  return { element: h("div", { class: "counts" }, fields), menus, read };
}

/** @param {pb.Scene} scene @param {(tokens: number[]) => unknown} done */
export function scoreForm({ players }, done) {
  const tokens = players.map((player) => player.tokens);
  const most = Math.max(rules().tokensToWin, ...tokens);
  const { element, read } = tokenFields(namesOf(players), tokens, most);
  return [element, row(button("Save", () => done(read()), { class: "primary" }))];
}

/** @param {pb.Scene} scene @param {(ending: pb.FollowGameRequest_Ending) => unknown} done */
export function endingForm({ players }, done) {
  const none = players.map(() => 0);
  const { element, menus, read } = tokenFields(namesOf(players), none, MOST_IN_A_ROUND);
  /** @type {Set<number>} */
  const winners = new Set();
  const finish = button("Nobody won", () => done({ winners: [...winners], gains: read() }));
  const toggles = players.map(({ name, isOut }, seat) => {
    const control = toggle(name, false, (hasWon) => {
      winners[hasWon ? "add" : "delete"](seat);
      menus[seat].value = String(Math.max(0, read()[seat] + (hasWon ? 1 : -1)));
      finish.textContent = winners.size ? "End the round" : "Nobody won";
      finish.classList.toggle("primary", winners.size > 0);
    });
    return !isOut && control;
  });
  return [
    h(
      "fieldset",
      {},
      h("legend", {}, "Who won it? Tap each, if it was shared"),
      h("div", { class: "choices" }, toggles),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "How many more tokens did each get?"),
      note("A winner gets one. Add any that a card paid."),
      element,
    ),
    row(finish),
  ];
}

/** @param {string} label @param {boolean} isOn @param {(isOn: boolean) => unknown} changed */
export function toggle(label, isOn, changed) {
  const flip = () => {
    control.ariaPressed = String((isOn = !isOn));
    changed(isOn);
  };
  const control = plainButton(label, flip, { "aria-pressed": String(isOn) });
  return control;
}

/** @param {pb.Scene_Player[]} players */
const namesOf = (players) => players.map(({ name }) => name);
