// A side line: the rest of a round from a reviewed decision, played against the advisor.

import { button } from "../actions.js";
import { call, given } from "../api.js";
import { announce, columns, fill, h, lead, note, panel, row, titleRow } from "../dom.js";
import { withHint } from "../parts/advice.js";
import { useRules } from "../parts/games.js";
import { question } from "../parts/question.js";
import { newsOf, story, tablePanel } from "../parts/scene.js";
import { here, newId, remember } from "../place.js";

/** @param {HTMLElement} page */
export async function whatif(page) {
  const { record = "", round, back, deal = newId(), steps } = here().marks;
  const line = h("div");

  /** @param {string} deal @param {number[]} steps @param {pb.Move} [move] */
  async function show(deal, steps, move) {
    const request = { recordText: record, seed: String(parseInt(deal, 16) || 0), steps, move };
    const answer = await call("CoachService/PlaySideLine", request);
    const scene = { ...given(answer.scene), round: Number(round) || 1 };
    await useRules(given(scene.game));
    remember({ deal, steps: answer.steps.join(".") });
    const [turn, figures, news] = [h("div"), h("div"), newsOf(scene)];
    const again = row(
      button("Start again", () => show(deal, [])),
      button("Deal other cards", () => show(newId(), [])),
    );
    if (scene.question) {
      const asking = question(scene.question, ({ move }) => show(deal, answer.steps, move));
      withHint(turn, figures, asking, scene, { recordText: answer.recordText, id: deal });
    } else fill(turn, h("h2", {}, `In this side line: ${scene.result}`), h("p", {}, scene.ending));
    const first = panel(story(news), turn, steps.length + Number(Boolean(move)) > 0 && again);
    fill(line, columns([first, figures], tablePanel(scene)));
    announce(news.join(". "));
    lead(line);
  }

  await show(deal, steps ? steps.split(".").map(Number) : []);
  const href = back?.startsWith("#") ? back : "#review";
  fill(
    page,
    titleRow(h("h1", {}, "What if?"), h("a", { href, class: "button" }, "Back to the review")),
    h(
      "div",
      { class: "side-line" },
      note(
        h("strong", {}, "Side line. "),
        "Your game is not changed. The hidden cards are dealt afresh to fit what you had seen, and the advisor plays your rivals.",
      ),
      line,
    ),
  );
}
