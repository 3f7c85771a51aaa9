// Following a real game.

import { attempt, button, errorText } from "../actions.js";
import { INVALID, given, isRefused } from "../api.js";
import { columns, field, fill, folded, h, lead, note, panel, row, titleRow } from "../dom.js";
import { followedGame, keepFollowed } from "../followed.js";
import { followGame, follower } from "../parts/following/follower.js";
import { knownRivals } from "../parts/following/reputations.js";
import { seating } from "../parts/following/seating.js";
import { forgetSnapshot, snapshotForm } from "../parts/following/snapshot.js";
import { gameSelect, houseRules, useRules } from "../parts/games.js";
import { titleOf } from "../parts/records.js";
import { savedGames } from "../parts/saved.js";
import { address, go, here, newId, relabel } from "../place.js";
import { load, save } from "../storage.js";

/** @typedef {import("../parts/following/seating.js").Table} Table */

/** @param {HTMLElement} page @param {string} shared a record from a link */
export async function advisor(page, shared) {
  const { marks } = here();
  if (marks.join) return join(page, marks.join);
  const kept = marks.new ? undefined : await followedGame(marks.game ?? load("following"));
  if (!shared && !kept) return setUp(page);
  let record = kept?.record ?? shared;
  try {
    if (shared) record = decodeURIComponent(shared);
    const known = shared ? load("followed").find((game) => game.record === record) : kept;
    const { of, ...ahead } = load("ahead");
    return await follow(
      page,
      { recordText: record, ahead: of === record ? ahead : {} },
      known?.id,
      !shared,
    );
  } catch (error) {
    if (!isRefused(error, INVALID) && !(error instanceof URIError)) throw error;
    return setUp(page, record, error);
  }
}

/** @param {HTMLElement} page @param {pb.Request<pb.FollowGameRequest>} request */
async function follow(page, request, id = newId(), isSaved = false) {
  const game = h("div"),
    opened = await followGame(request);
  /** Merely opening a saved game must not put its clean form over what was written. */
  let untouched = isSaved ? opened.recordText : undefined;
  let before = request.recordText;
  /** @param {pb.FollowGameResponse} state */
  async function keep({ scene, recordText, ahead }) {
    const title = titleOf(given(scene));
    let newer;
    if (recordText !== untouched) {
      newer = await keepFollowed({ id, title, record: recordText }, before);
      [before, untouched] = [newer?.record ?? recordText, undefined];
    }
    save("following", id);
    if (!newer) save("ahead", { of: recordText, ...ahead });
    return newer?.record;
  }
  await follower(game, opened, { id, keep, rivals: knownRivals(id) });
  relabel(address("advisor", { game: id }));
  const leave = h("a", { href: address("advisor", { new: 1 }), class: "button" }, "New game");
  fill(page, titleRow(h("h1", {}, "Advisor"), leave), game);
  scrollTo(0, 0);
  lead(game);
}

/** @param {HTMLElement} page @param {string} pasted @param {unknown} [failure] of that record */
async function setUp(page, pasted = "", failure) {
  const details = h("div");
  /** @param {Table} table */
  function goJoin(table) {
    forgetSnapshot();
    go("advisor", { join: JSON.stringify(table) });
  }
  const seat = async () =>
    fill(details, await seating((newRound) => follow(page, { newRound }), goJoin));
  const reseat = () => attempt(details, seat);
  const menu = gameSelect(reseat);
  await seat();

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

/** @param {HTMLElement} page @param {string} owner a `Table` as JSON, from the address */
async function join(page, owner) {
  const table = tableIn(owner);
  if (!table) return setUp(page);
  await useRules(table.game);
  const form = snapshotForm({
    ...table,
    owner,
    seat: 0,
    from: table,
    done: (round) => follow(page, { newRound: { ...table, ...round } }),
  });
  const leave = h("a", { href: address("advisor", { new: 1 }), class: "button" }, "Cancel");
  return fill(
    page,
    titleRow(h("h1", {}, "What is on the table?"), leave),
    columns(panel(form), []),
  );
}

/** @param {string} text @returns {Table | undefined} */
function tableIn(text) {
  try {
    const table = JSON.parse(text);
    return table.names.length === table.game.players ? table : undefined;
  } catch {
    return undefined;
  }
}
