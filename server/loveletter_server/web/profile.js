// Whose games and drills these are. The browser holds a key to each of its profiles, and a tab keeps
// to one of them until it opens another page.

import { notify } from "./actions.js";
import { INVALID, NOT_FOUND, call, isRefused } from "./api.js";
import { here, newId, remember } from "./place.js";
import { allShelved, unshelve } from "./shelf.js";
import { clearOwn, load, save, useOwner } from "./storage.js";

/** @typedef {{ name: string, key: string }} Profile */

let current = { name: "", key: "" };
/** @type {Promise<Profile> | undefined} */
let arriving;
let isTidy = false;

/** For a request. */
export const profile = () => current.key;

export const profileName = () => current.name;

/** @param {Profile} held @param {string} [oldKey] that it had until now */
export function useProfile({ name, key }, oldKey = key) {
  const keys = load("keys");
  // The first profile here gets what the browser kept before there were keys.
  const owner = keys.find((each) => each.key === oldKey)?.owner ?? (keys.length ? newId() : "");
  save("keys", [{ key, owner }, ...keys.filter((each) => each.owner !== owner)]);
  useOwner(owner);
  current = { name, key };
  document.querySelector("#who")?.replaceChildren(name);
}

/**
 * Nothing that the browser kept for a profile outlasts it, but for the key: the server may only
 * have been started on another folder.
 * @param {string} key @param {AbortSignal} [signal] @returns {Promise<Profile | undefined>}
 */
export async function opened(key, signal) {
  try {
    return await call("CoachService/OpenProfile", { profile: key }, signal);
  } catch (error) {
    if (!isRefused(error, NOT_FOUND)) throw error;
    await forgetProfile(key);
    return undefined;
  }
}

/** @param {string} key */
export async function forgetProfile(key, { withKey = false } = {}) {
  const owner = load("keys").find((each) => each.key === key)?.owner;
  if (owner === undefined) return;
  clearOwn(owner);
  await unshelve((review) => (review.owner ?? "") === owner);
  const others = load("keys").filter((each) => each.key !== key);
  if (withKey) save("keys", others);
}

/** Takes a deleted game out of the browser. @param {string} id */
export async function forgetGame(id, record = "") {
  /** @param {{ text?: string }} copy */
  const isCopy = ({ text }) => Boolean(text && record.startsWith(text));
  await unshelve((review) => review.game === id || review.records.some(isCopy), { isOwn: true });
  if (load("reviewed").some(isCopy)) save("reviewed", []);
  if (isCopy(load("draft"))) save("draft", {});
  if (load("following") !== id) return;
  save("following", "");
  save("ahead", {});
  save("snapshot", {});
}

/** The same for those that were deleted elsewhere. */
export async function forgetDeletedGames() {
  for (const id of new Set((await allShelved()).map(({ game }) => game))) {
    if (id && !(await savedGame(id))) await forgetGame(id);
  }
}

/** @param {string} id @returns {Promise<pb.SavedGame | undefined>} */
export const savedGame = async (id) =>
  (await call("CoachService/ListGames", { profile: profile(), id })).games[0];

/** Finds this browser's profile, or takes the one in a link, or gives it a new one. */
export async function enterProfile() {
  const linked = here().marks.key;
  const taken = linked && (await opened(linked));
  if (linked) remember({ key: "" });
  const [last] = load("keys");
  const found = last && (await opened(last.key));
  // It must run to its end once, even if the person goes to another page meanwhile.
  const arrival = () =>
    (arriving ??= arrive(new AbortController().signal).finally(() => (arriving = undefined)));
  if (found || !taken || load("profile")) useProfile(found || (await arrival()));
  if (taken) useProfile(taken);
  await bringGames();
  if (taken) notify(`This browser now has the profile ${current.name}.`);
  else if (linked) notify("That link opens no profile. It may be cut short, or out of date.");
  else if (last && !found)
    notify(`Your profile has been deleted or has a new key, so you are now ${current.name}.`);
  if (!isTidy) await forgetDeletedGames();
  isTidy = true;
}

/** Release 0.1 kept a profile's name, which is changed for a key. @param {AbortSignal} signal */
async function arrive(signal) {
  const name = load("profile");
  const claimed = name && (await opened(name, signal));
  const mine = claimed || (await call("CoachService/CreateProfile", { withKey: true }, signal));
  useProfile(mine);
  if (name) dropGames(); // They were copies.
  save("profile", "");
  if (name && !claimed)
    notify(
      `${name} now opens only to its key, or is gone. If it is yours, open the link from the profile page of your other device, or from “loveletter profile link” on the server.`,
    );
  return mine;
}

/** Before there were profiles, the browser kept the games. */
async function bringGames() {
  for (const { id, record } of [...load("matches"), ...load("followed")].toReversed()) {
    // A match that the server has is refused, and needs no copy.
    await call("CoachService/KeepGame", { profile: profile(), id, recordText: record }).catch(
      (error) => {
        if (!isRefused(error, INVALID)) throw error;
      },
    );
  }
  dropGames();
}

function dropGames() {
  save("matches", []);
  save("followed", []);
}
