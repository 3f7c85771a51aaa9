// What the profile's other games tell of the people at this table.

import { call } from "../../api.js";
import { fill, folded, h, note, panel } from "../../dom.js";
import { profile } from "../../profile.js";
import { rivalItem } from "../rivals.js";

/** @typedef {import("./follower.js").Host} Host */

/** It asks once, unless that fails, so that a game's advice does not shift. @param {string} exceptGame */
export function knownRivals(exceptGame) {
  /** @type {Promise<pb.ListRivalsResponse> | undefined} */
  let asked;
  return async () => {
    const request = { profile: profile(), exceptGame };
    asked ??= call("CoachService/ListRivals", request, new AbortController().signal);
    try {
      return (await asked).rivals;
    } catch (error) {
      asked = undefined;
      throw error;
    }
  };
}

/** @param {Host} host @param {pb.Scene} scene */
export async function rivalsAt(host, { players, seat }) {
  const names = players.filter((_, each) => each !== seat).map(({ name }) => name.toLowerCase());
  const known = (await host.rivals?.()) ?? [];
  return known.filter(({ reputation }) => names.includes(reputation?.name.toLowerCase() ?? ""));
}

/** It is empty unless someone is known. @param {Host} host @param {pb.Scene} scene */
export function rivalsPanel(host, scene) {
  const element = h("div");
  /** @param {pb.ListRivalsResponse_Rival[]} rivals */
  const show = (rivals) =>
    rivals.length > 0 &&
    fill(
      element,
      panel(
        folded(
          "What your earlier games tell",
          h("ul", { class: "saved" }, rivals.map(rivalItem)),
          note("The advice starts from this when it takes your rivals to be ordinary people."),
        ),
      ),
    );
  rivalsAt(host, scene).then(show, () => {}); // The advice reports a failure, and asks again.
  return element;
}
