// Shows the page that the address names, once the server is ready and has its token.

import { NEEDS_TOKEN, Refusal, STARTING, useToken } from "./api.js";
import { button, errorText, field, fill, h, lead, note, panel, row } from "./dom.js";
import { advisor } from "./pages/advisor.js";
import { book } from "./pages/book.js";
import { play } from "./pages/play.js";
import { review } from "./pages/review.js";
import { train } from "./pages/train.js";
import { showRules } from "./parts/cards.js";
import { chosenGame, loadGames, useRules } from "./parts/games.js";

/** @type {Record<string, (page: HTMLElement, detail: string) => unknown>} */
const PAGES = { advisor, play, review, train, book };
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const rules = /** @type {HTMLElement} */ (document.querySelector("#rules"));

async function show() {
  const [, asked = "", detail = ""] = location.hash.match(/^#(\w*)\/?(.*)/) ?? [];
  const name = Object.hasOwn(PAGES, asked) ? asked : "advisor";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Love Letter coach`;
  }
  // Each visit has an element of its own, so that a late answer cannot draw on the next.
  const page = h("div", { "aria-busy": "true" });
  fill(main, page);
  scrollTo(0, 0);
  try {
    await loadGames();
    await useRules(chosenGame());
    rules.hidden = false;
    await PAGES[name](page, detail);
  } catch (error) {
    fill(page, obstacle(error));
  }
  page.ariaBusy = null;
  if (!page.contains(document.activeElement)) lead(page);
}

/** @param {unknown} error */
function obstacle(error) {
  const code = error instanceof Refusal && error.code;
  if (code === NEEDS_TOKEN) return tokenForm();
  if (code === STARTING) {
    setTimeout(show, 2000);
    return panel(h("h1", {}, "Getting ready"), note("The first start takes a minute or two."));
  }
  return panel(h("h1", {}, "That did not work"), errorText(error), row(button("Try again", show)));
}

function tokenForm() {
  const input = h("input", { type: "password", autocomplete: "current-password" });
  const open = button(
    "Open",
    async () => {
      useToken(input.value);
      await loadGames();
      await show();
    },
    { class: "primary" },
  );
  input.onkeydown = ({ key }) => void (key === "Enter" && open.click());
  return panel(h("h1", {}, "This server needs its token"), field("Token", input), row(open));
}

rules.onclick = showRules;
addEventListener("hashchange", show);
show();
