// The real games that the person has followed. A game moves on only from where it stands, so an
// older tab cannot write over later turns.

import { call } from "./api.js";
import { profile } from "./profile.js";
import { keep, load } from "./storage.js";

/** @typedef {import("./storage.js").Kept} Kept */

/** The record is the profile's. @param {string | undefined} id @returns {Promise<Kept | undefined>} */
export async function followedGame(id) {
  if (!id) return undefined;
  const { games } = await call("CoachService/ListGames", { profile: profile(), id });
  return games[0]?.recordText ? withRecord(id, games[0].recordText) : undefined;
}

/**
 * @param {Kept} game @param {string | undefined} before its record as this tab last had it
 * @returns {Promise<Kept | undefined>} the game as another tab has left it, if so nothing is kept
 */
export async function keepFollowed(game, before) {
  const request = { profile: profile(), id: game.id, recordText: game.record, before };
  const { newerRecordText } = await call("CoachService/KeepGame", request);
  if (newerRecordText) return withRecord(game.id, newerRecordText);
  keep("followed", game);
  return undefined;
}

/** @param {string} id @param {string} record */
const withRecord = (id, record) => ({
  title: "",
  ...load("followed").find((game) => game.id === id),
  id,
  record,
});
