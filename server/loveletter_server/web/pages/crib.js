// The few rules of thumb that matter most in a game, to read or to print.

import { attempt, plainButton } from "../actions.js";
import { call } from "../api.js";
import { field, fill, h, note, panel, titleRow } from "../dom.js";
import { chosenGame, gameSelect, useRules } from "../parts/games.js";
import { remember } from "../place.js";

/** @param {HTMLElement} page */
export async function crib(page) {
  const sheet = h("div");
  async function draw() {
    fill(sheet);
    const game = chosenGame();
    await useRules(game);
    const { title, rules, notes } = await call("CoachService/GetCribSheet", { game });
    const items = rules.map(({ text, cost }) =>
      h("li", {}, text, h("small", {}, cost.replace(" ± ", "\u00a0±\u00a0"))),
    );
    fill(
      sheet,
      panel(
        h("h2", {}, title),
        h("ol", {}, items),
        notes.map((text) => note(text)),
      ),
    );
  }
  const menu = gameSelect(() => {
    remember({ table: menu.value }, { isStep: true });
    attempt(menu, draw);
  });
  fill(
    page,
    h(
      "div",
      { class: "crib" },
      titleRow(
        h("h1", {}, "Crib sheet"),
        plainButton("Print", () => print(), { class: "unprinted" }),
      ),
      h("div", { class: "unprinted" }, field("Game", menu)),
      sheet,
    ),
  );
  await draw();
}
