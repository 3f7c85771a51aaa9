// The real games that the person has followed. A game moves on only from where it stands, so an
// older tab cannot write over later turns.

import { keep, load } from "./storage.js";

/** @typedef {import("./storage.js").Kept} Kept */

/** @param {string | undefined} id @returns {Promise<Kept | undefined>} */
export const followedGame = async (id) => load("followed").find((game) => game.id === id);

/**
 * @param {Kept} game @param {string | undefined} before its record as this tab last had it
 * @returns {Promise<Kept | undefined>} the game as another tab has left it, if so nothing is kept
 */
export async function keepFollowed(game, before) {
  const stored = await followedGame(game.id);
  if (stored && ![before, game.record].includes(stored.record)) return stored;
  keep("followed", game);
  return undefined;
}
