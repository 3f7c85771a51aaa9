// Records on their way into a review: pasted, chosen or dropped.

import { attempt, button, errorText } from "../actions.js";
import { Failure } from "../api.js";
import { columns, field, fill, folded, h, note, panel, row, titleRow } from "../dom.js";
import { address, go } from "../place.js";
import { shelved, submit } from "../shelf.js";
import { load, save } from "../storage.js";
import { readRecord } from "./records.js";

/** @typedef {pb.ReviewGameRequest_Record} Record */

const EXAMPLE =
  "face up: Guard, Priest, Handmaid\nAnn holds Priest\nAnn draws Guard\nAnn plays Priest on Bo\nBo shows King\nBo plays Guard on Ann naming Baron\nAnn draws Baron\nAnn plays Baron on Bo\n";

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
      const { text, note } = await readRecord(file);
      records.push({ name, text });
      if (note) notes.push(`${name}: ${note}.`);
    } catch (error) {
      if (error instanceof Failure ? error.mayPass : !(error instanceof DOMException)) throw error;
      const cause = error instanceof Failure ? error.message : "It cannot be read";
      notes.push(`${name} is left out. ${cause}.`);
    }
  }
  await open(records, notes);
}

/** @param {Record[]} records @param {string[]} [notes] */
async function open(records, notes) {
  const id = await submit(records, { notes });
  if (address("review", { id }) === location.hash) dispatchEvent(new Event("hashchange"));
  else go("review", { id });
}

/**
 * @param {HTMLElement} page @param {Record[]} records of a review, whose files can be edited
 * @param {string[]} faults why they could not be reviewed
 */
export async function intake(page, records = [], faults = []) {
  const box = h("textarea", { rows: 10, spellcheck: "false" }, load("draft").text);
  const keep = (isSent = false) => save("draft", { text: box.value, isSent });
  box.oninput = () => keep();
  const start = () => {
    keep(true);
    return open([{ name: "", text: box.value }]);
  };
  const useExample = () => {
    box.value = EXAMPLE;
    keep();
  };
  const files = records.filter(({ name }) => name);
  const boxes = files.map(({ text }) => h("textarea", { rows: 10, spellcheck: "false" }, text));
  const again = () => open(files.map(({ name }, place) => ({ name, text: boxes[place].value })));
  const edits = panel(
    h("h2", {}, "Or mend the last files"),
    files.map(({ name }, place) => folded(name, field(`The text of ${name}`, boxes[place]))),
    row(button("Grade these again", again)),
  );
  const picker = h("input", { type: "file", multiple: true, accept: ".txt,text/plain" });
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length) attempt(picker, () => reviewFiles(files));
  };
  const form = panel(
    field("Paste a record", box),
    row(button("Review", start, { class: "primary" }), button("Use an example", useExample)),
    faults.map(errorText),
    field("Or choose files, or drop them anywhere", picker),
  );
  const heading = h("h1", {}, "Review a game");
  const last = load("review");
  const back = h("a", { href: address("review", last), class: "button" }, "Last review");
  fill(
    page,
    (await shelved(last.id)) ? titleRow(heading, back) : heading,
    note(
      "Each move is graded on what its player knew. A record is a game written down, a line for each thing that happened. Your own games have a Review button under Play and Advisor.",
    ),
    columns(form, files.length > 0 && edits),
  );
  form.querySelector(".error")?.scrollIntoView({ block: "nearest" });
}
