// Shows the page that the address names, once the server is ready.

import { attempt, ignoreDoubleTaps } from "./actions.js";
import { STARTING, isRefused, useToken } from "./api.js";
import { fill, h, lead, note, panel } from "./dom.js";
import { advisor } from "./pages/advisor.js";
import { book } from "./pages/book.js";
import { crib } from "./pages/crib.js";
import { play } from "./pages/play.js";
import { profiles } from "./pages/profile.js";
import { progress } from "./pages/progress.js";
import { review } from "./pages/review.js";
import { train } from "./pages/train.js";
import { whatif } from "./pages/whatif.js";
import { showRules } from "./parts/cards.js";
import { chooseGame, chosenGame, loadGames, useRules } from "./parts/games.js";
import { reviewFiles } from "./parts/intake.js";
import { here, markDrawn, remember } from "./place.js";
import { enterProfile } from "./profile.js";

/** @type {Record<string, (page: HTMLElement, detail: string) => unknown>} */
const PAGES = { advisor, play, review, whatif, train, book, crib, progress, profile: profiles };
/** The tab of a page that has none of its own. @type {Record<string, string>} */
const UNDER = { whatif: "review", crib: "book" };
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const rules = /** @type {HTMLElement} */ (document.querySelector("#rules"));

function show() {
  const { token } = here().marks;
  if (token) {
    useToken(token);
    remember({ token: "" });
  }
  const name = Object.hasOwn(PAGES, here().page) ? here().page : "advisor";
  const page = h("div");
  for (const link of document.querySelectorAll("header a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${UNDER[name] ?? name}` ? "page" : null;
    if (link.ariaCurrent)
      document.title = `${link.getAttribute("title") ?? link.textContent} · Love Letter coach`;
  }
  fill(main, page);
  markDrawn();
  scrollTo(0, 0);
  attempt(page, async () => {
    fill(page, h("h1", {}, document.title.split(" · ")[0]));
    try {
      await loadGames();
    } catch (error) {
      if (!isRefused(error, STARTING)) throw error;
      setTimeout(() => page.isConnected && show(), 2000);
      fill(
        page,
        panel(h("h1", {}, "Getting ready"), note("The first start takes a minute or two.")),
      );
      return;
    }
    await enterProfile();
    chooseGame(here().marks.table);
    await useRules(chosenGame());
    rules.hidden = false;
    await PAGES[name](page, here().detail);
    if (!page.contains(document.activeElement)) lead(page);
  });
}

/** Records that are dropped anywhere are reviewed. @param {DragEvent} event */
function takeDrop(event) {
  if (!event.dataTransfer?.types.includes("Files") || here().page === "profile") return;
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  if (event.type === "drop") attempt(main, () => reviewFiles(files));
}

ignoreDoubleTaps();
addEventListener("dragover", takeDrop);
addEventListener("drop", takeDrop);
rules.onclick = showRules;
addEventListener("hashchange", show);
show();
