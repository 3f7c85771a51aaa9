// The ways on from a graded decision: to drill it, and to play on from it.

import { button } from "../actions.js";
import { call } from "../api.js";
import { h, note } from "../dom.js";
import { address } from "../place.js";
import { profile } from "../profile.js";

/** @param {string} recordText it stops at the decision @param {pb.Rivals} rivals */
export function drillThis(recordText, rivals) {
  const control = button("Drill this", async () => {
    await call("CoachService/AddDrill", { profile: profile(), recordText, rivals });
    const link = h("a", { href: address("train", { theme: "mine" }) }, "My mistakes");
    control.replaceWith(note("It is your next drill under ", link, "."));
    link.focus();
  });
  return control;
}

/** @param {string} record it stops at the decision @param {number} round */
export function playOn(record, round) {
  const href = address("whatif", { record, round, back: location.hash });
  return h("a", { href, class: "button" }, "Play on from here");
}
