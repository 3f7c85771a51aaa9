// Following a real game.

import { attempt, button, errorText } from "../actions.js";
import { INVALID, call, given, isRefused } from "../api.js";
import {
  columns,
  field,
  fill,
  folded,
  h,
  lead,
  note,
  panel,
  row,
  select,
  titleRow,
} from "../dom.js";
import { followedGame, keepFollowed } from "../followed.js";
import { faceUpPicker } from "../parts/cards.js";
import { follower } from "../parts/follower.js";
import { chosenGame, gameSelect, houseRules, useRules } from "../parts/games.js";
import { titleOf, unsavedWarning } from "../parts/records.js";
import { savedGames } from "../parts/saved.js";
import { address, go, here, relabel } from "../place.js";
import { load, save } from "../storage.js";

/** @param {HTMLElement} page @param {string} shared a record from a link */
export async function advisor(page, shared) {
  const { marks } = here();
  const kept = marks.new ? undefined : await followedGame(marks.game ?? load("following"));
  if (!shared && !kept) return setUp(page);
  let record = kept?.record ?? shared;
  try {
    if (shared) record = decodeURIComponent(shared);
    const known = shared ? load("followed").find((game) => game.record === record) : kept;
    return await follow(page, { recordText: record }, known?.id);
  } catch (error) {
    if (!isRefused(error, INVALID) && !(error instanceof URIError)) throw error;
    return setUp(page, record, error);
  }
}

/** @param {HTMLElement} page @param {pb.Request<pb.FollowGameRequest>} request */
async function follow(page, request, id = newId()) {
  const game = h("div");
  let before = request.recordText;
  await follower(game, await call("CoachService/FollowGame", request), id, async (state) => {
    const title = titleOf(given(state.scene));
    const newer = await keepFollowed({ id, title, record: state.recordText }, before);
    before = newer?.record ?? state.recordText;
    save("following", id);
    return { newer: newer?.record, warning: unsavedWarning("followed") };
  });
  relabel(address("advisor", { game: id }));
  const leave = h("a", { href: address("advisor", { new: 1 }), class: "button" }, "New game");
  fill(page, titleRow(h("h1", {}, "Advisor"), leave), game);
  scrollTo(0, 0);
  lead(game);
}

const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(6))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** @param {HTMLElement} page @param {string} pasted @param {unknown} [failure] of that record */
async function setUp(page, pasted = "", failure) {
  const details = h("div");
  const reseat = () => attempt(details, async () => fill(details, await seating(page)));
  const menu = gameSelect(reseat);
  fill(details, await seating(page));

  const box = h("textarea", { rows: 6, spellcheck: "false" }, pasted);
  const open = button("Follow this record", () => follow(page, { recordText: box.value }));
  const paste = folded("Paste a record", field("A game so far", box), row(open));
  /** @param {string} id */
  const reopen = (id) => go("advisor", { game: id });
  fill(
    page,
    h("h1", {}, "What should I play?"),
    note(
      "Playing Love Letter with real cards? Tap in what happens, and get the best move on each of your turns. No cards at hand? ",
      h("a", { href: "#play" }, "Play the solver"),
      ".",
    ),
    columns(panel(field("Game", menu), houseRules(reseat), details), [
      panel(paste),
      savedGames("followed", reopen),
    ]),
  );
  if (failure) {
    paste.open = true;
    paste.append(errorText(failure));
  }
}

/** @param {HTMLElement} page */
async function seating(page) {
  const game = chosenGame(),
    count = given(game.faceUpCount);
  await useRules(game);
  /** @type {pb.Card[]} */
  let faceUp = [];
  const inputs = ["You", "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
    .slice(0, game.players)
    .map((name) => h("input", { placeholder: name, maxlength: 40, autocomplete: "off" }));
  const names = () => inputs.map((input) => input.value.trim() || input.placeholder);
  const starter = select(names().map((name, seat) => [String(seat), name]));
  const fields = inputs.map((input, seat) => {
    input.oninput = () => void (starter.options[seat].text = names()[seat]);
    return field(seat ? `Player ${seat + 1}, in turn order` : "Your name", input);
  });
  const start = () =>
    follow(page, { newRound: { game, names: names(), faceUp, starter: Number(starter.value) } });
  return [
    count > 0 && faceUpPicker(count, (cards) => (faceUp = cards)),
    field("Who goes first?", starter),
    folded("Players' names", fields),
    row(button("Start", start, { class: "primary" })),
  ];
}
