// Following a real game.

import { attempt, button, errorText } from "../actions.js";
import { INVALID, call, isRefused } from "../api.js";
import { columns, field, fill, folded, h, lead, note, panel, row, titleRow } from "../dom.js";
import { followGame, follower } from "../parts/following/follower.js";
import { knownRivals } from "../parts/following/reputations.js";
import { seating } from "../parts/following/seating.js";
import { forgetSnapshot, snapshotForm } from "../parts/following/snapshot.js";
import { gameSelect, houseRules, useRules } from "../parts/games.js";
import { savedGames } from "../parts/saved.js";
import { address, go, here, newId, relabel } from "../place.js";
import { forgetGame, profile, savedGame } from "../profile.js";
import { idOf } from "../shelf.js";
import { load, save } from "../storage.js";

/** @typedef {import("../parts/following/seating.js").Table} Table */

/** @param {HTMLElement} page @param {string} shared a record from a link */
export async function advisor(page, shared) {
  const { marks } = here();
  if (marks.join) return join(page, marks.join);
  let record = "";
  try {
    record = decodeURIComponent(shared);
    // However often a link is opened, it is one game.
    const id = shared ? idOf(record, 16) : marks.new ? "" : (marks.game ?? load("following"));
    const kept = id ? await savedGame(id) : undefined;
    if (id && !kept && !shared) await forgetGame(id);
    if (!(record = kept?.recordText || record)) return await setUp(page);
    const { of, ...old } = load("ahead");
    const ahead = kept?.history || of !== record ? { history: kept?.history } : old;
    return await follow(page, { recordText: record, ahead }, id, kept?.recordText);
  } catch (error) {
    const cut = new Error("That link is cut short. Ask for it again, or paste the record here.");
    if (!isRefused(error, INVALID) && !(error instanceof URIError)) throw error;
    return setUp(page, record, error instanceof URIError ? cut : error);
  }
}

/**
 * @param {HTMLElement} page @param {pb.Request<pb.FollowGameRequest>} request
 * @param {string} before the record as it is saved, if it is
 */
async function follow(page, request, id = newId(), before = "") {
  const game = h("div"),
    opened = await followGame(request);
  /** Merely opening a saved game must not put its clean form over what was written. */
  let kept = before ? opened : undefined;
  /** It goes on only from where it stands, so an older tab cannot write over later turns. @param {pb.FollowGameResponse} state */
  async function keep(state) {
    const { recordText, ahead } = state;
    save("following", id);
    if (kept?.recordText === recordText && kept.ahead?.history === ahead?.history) return undefined;
    const request = { profile: profile(), id, recordText, before, history: ahead?.history };
    const { newerRecordText, newerHistory } = await call("CoachService/KeepGame", request);
    const newer = newerRecordText
      ? await followGame({ recordText: newerRecordText, ahead: { history: newerHistory } })
      : undefined;
    [kept, before] = [newer ?? state, newerRecordText || recordText];
    if (load("ahead").of === request.before) save("ahead", {});
    return newer;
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
  const chosen = {};
  const seat = async () =>
    fill(details, await seating(chosen, (newRound) => follow(page, { newRound }), goJoin));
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
    Boolean(failure) && columns(panel(paste), null),
    columns(panel(field("Game", menu), houseRules(reseat), details), [
      !failure && panel(paste),
      savedGames("followed", reopen),
    ]),
  );
  if (failure) {
    paste.open = true;
    paste.firstElementChild?.after(errorText(failure));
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
