// Records on their way into a review: pasted, chosen or dropped.

import { attempt, button, errorText } from "../actions.js";
import { columns, field, fill, folded, h, note, panel, row, titleRow } from "../dom.js";
import { address, go } from "../place.js";
import { idOf, shelve, shelved } from "../shelf.js";
import { load } from "../storage.js";
import { readRecord } from "./records.js";

/** @typedef {pb.ReviewGameRequest_Record} Record */

const EXAMPLE =
  "face up: Guard, Priest, Handmaid\nAnn holds Priest\nAnn draws Guard\nAnn plays Priest on Bo\nBo shows King\nBo plays Guard on Ann naming Baron\nAnn draws Baron\nAnn plays Baron on Bo\n";

/**
 * Gives the id under which Review finds them.
 * @param {Record[]} records @param {import("../storage.js").Scope} scope @param {string[]} notes
 */
export async function submit(records, scope = {}, notes = []) {
  const id = idOf([records, scope, notes]);
  await shelve((await shelved(id)) ?? { id, records, scope, notes });
  return id;
}

/** Files that cannot be read are noted, and those with one name are told apart. @param {File[]} files */
export async function reviewFiles(files) {
  /** @type {Record[]} */
  const records = [];
  const notes = [];
  for (const file of files) {
    let name = file.name.slice(0, 190);
    for (let copy = 2; records.some((each) => each.name === name); copy++)
      name = `${file.name.slice(0, 190)} (${copy})`;
    try {
      records.push({ name, text: await readRecord(file) });
    } catch (error) {
      const cause = error instanceof RangeError ? error.message : "it cannot be read";
      notes.push(`${name} is left out: ${cause}.`);
    }
  }
  go("review", { id: await submit(records, {}, notes) });
}

/**
 * @param {HTMLElement} page @param {Record[]} records to start from
 * @param {string[]} faults why they could not be reviewed
 */
export function intake(page, records = [], faults = []) {
  const given = records.length ? records : [{ name: "", text: "" }];
  const boxes = given.map(({ text }) => h("textarea", { rows: 10, spellcheck: "false" }, text));
  const fields = given.map(({ name }, place) =>
    given.length > 1
      ? folded(name, field(`The text of ${name}`, boxes[place]))
      : field("Paste a record", boxes[place]),
  );
  const start = async () => {
    const edited = given.map(({ name }, place) => ({ name, text: boxes[place].value }));
    const id = await submit(edited);
    if (address("review", { id }) === location.hash) dispatchEvent(new Event("hashchange"));
    else go("review", { id });
  };
  const picker = h("input", { type: "file", multiple: true, accept: ".txt,text/plain" });
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length) attempt(picker, () => reviewFiles(files));
  };
  const form = panel(
    fields,
    row(
      button("Review", start, { class: "primary" }),
      given.length === 1 && button("Use an example", () => (boxes[0].value = EXAMPLE)),
    ),
    faults.map(errorText),
    field("Or choose files, or drop them anywhere", picker),
  );
  const heading = h("h1", {}, "Review a game");
  const back = h("a", { href: "#review", class: "button" }, "Last review");
  fill(
    page,
    load("reviewed").length ? titleRow(heading, back) : heading,
    note(
      "Each move is graded on what its player knew. A record is a game written down, a line for each thing that happened. Your own games have a Review button under Play and Advisor.",
    ),
    columns(form, null),
  );
  form.querySelector(".error")?.scrollIntoView({ block: "nearest" });
}
