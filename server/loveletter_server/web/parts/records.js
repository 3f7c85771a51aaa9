// Records on their way in and out: the clipboard, links and files.

import { button } from "../actions.js";
import { call } from "../api.js";
import { announce, field, folded, h, panel, row } from "../dom.js";
import { go } from "../place.js";
import { idOf, submit } from "../shelf.js";

const MAX_FILE_BYTES = 256 * 1024;

/** @param {string} record */
export const advisorLink = (record) => `#advisor/${encodeURIComponent(record)}`;

/**
 * @param {string} text @param {string | undefined} game the saved one that it is of
 * @param {import("../storage.js").Scope} scope
 */
export async function openReview(text, game, scope = {}, { isInMatch = false } = {}) {
  const id = await submit([{ name: "", text }], { scope, game });
  go(isInMatch ? `review/${game}` : "review", { id });
}

/** @param {string} record @param {string} id of its game */
export function recordPanel(record, id = idOf(record)) {
  const box = h("textarea", { readonly: true, rows: 8 }, record);
  const link = location.href.split("#")[0] + advisorLink(record);
  const controls = row(
    copier("Copy record", record, box),
    copier("Copy link", link, box),
    exporter(record, id),
  );
  return panel(folded("Record and sharing", field("This game as a record", box), controls));
}

/** @param {string} label @param {string} text @param {HTMLTextAreaElement} box to select it in */
export function copier(label, text, box) {
  const control = button(label, async () => {
    // The clipboard is offered only over TLS or on loopback.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else copyBySelecting(box, text);
    announce((control.textContent = "Copied"));
    setTimeout(() => (control.textContent = label), 1500);
  });
  return control;
}

/** @param {HTMLTextAreaElement} box @param {string} text */
function copyBySelecting(box, text) {
  box.value = text;
  box.select();
  if (!document.execCommand("copy")) throw new Error("It is selected above: copy it from there.");
  box.value = box.defaultValue;
}

/** @param {string} record @param {string} id of its game */
export const exporter = (record, id) =>
  button("Export", () => download(record, `love-letter-${id}.txt`));

/** @param {BlobPart} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The server turns its bytes into text. @param {File} file */
export async function readRecord(file) {
  const content = await base64Of(file.slice(0, MAX_FILE_BYTES + 1));
  return call("CoachService/ReadText", { content });
}

/** @param {Blob} content */
export async function base64Of(content) {
  const bytes = new Uint8Array(await content.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
