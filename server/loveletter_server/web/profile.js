// Whose games and drills these are. A tab keeps to one profile until it opens another page.

import { notify } from "./actions.js";
import { INVALID, call, isRefused } from "./api.js";
import { load, save } from "./storage.js";

let current = "";
/** @type {Promise<string> | undefined} */
let arriving;

/** For a request. */
export const profile = () => current;

/** @param {string} name */
export function useProfile(name) {
  save("profile", (current = name));
  document.querySelector("#who")?.replaceChildren(name);
}

/** Finds this browser's profile, or gives it one. */
export async function enterProfile() {
  const { names } = await call("CoachService/ListProfiles", {});
  const last = load("profile");
  if (names.includes(last)) return useProfile(last);
  // It must run to its end once, even if the person goes to another page meanwhile.
  arriving ??= arrive(names[0], new AbortController().signal).finally(() => (arriving = undefined));
  useProfile(await arriving);
  if (last) notify(`The profile ${last} has been renamed or deleted, so you are now ${current}.`);
  return undefined;
}

/** A browser that was here before profiles brings its games into the first. @param {string} first @param {AbortSignal} signal */
async function arrive(first, signal) {
  const games = load("profile") ? [] : [...load("matches"), ...load("followed")];
  for (const { id, record } of games.toReversed()) {
    const request = { profile: first, id, recordText: record };
    // A match that the server has is refused, and needs no copy.
    await call("CoachService/KeepGame", request, signal).catch((error) => {
      if (!isRefused(error, INVALID)) throw error;
    });
  }
  const { name } = await call("CoachService/CreateProfile", {}, signal);
  save("profile", games.length ? first : name);
  return games.length ? first : name;
}
