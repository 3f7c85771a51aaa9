// Records on their way in and out: the clipboard, links and files.

import { button } from "../actions.js";
import { announce, field, folded, h, panel, row } from "../dom.js";
import { idOf } from "../shelf.js";
import { save } from "../storage.js";
import { gameName } from "./games.js";

const MAX_FILE_BYTES = 256 * 1024;

/** @param {string} record */
export const advisorLink = (record) => `#advisor/${encodeURIComponent(record)}`;

/**
 * @param {string} text @param {import("../storage.js").Scope} scope
 * @param {string} [matchId] to go back to
 */
export function openReview(text, scope = {}, matchId) {
  save("scope", scope);
  save("reviewed", [{ name: "", text }]);
  location.hash = matchId ? `#review/${matchId}` : "#review";
}

/** @param {string} record @param {string} id of its game */
export function recordPanel(record, id = idOf(record)) {
  const box = h("textarea", { readonly: true, rows: 8 }, record);
  const link = location.href.split("#")[0] + advisorLink(record);

  /** @param {string} label @param {string} text */
  function copier(label, text) {
    const control = button(label, async () => {
      // The clipboard is offered only over TLS or on loopback.
      if (navigator.clipboard) await navigator.clipboard.writeText(text);
      else copyBySelecting(box, text);
      announce((control.textContent = "Copied"));
      setTimeout(() => (control.textContent = label), 1500);
    });
    return control;
  }

  const controls = row(
    copier("Copy record", record),
    copier("Copy link", link),
    exporter(record, id),
  );
  return panel(folded("Record and sharing", field("This game as a record", box), controls));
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

/** In the encodings that the server reads from bytes. @param {File} file */
export async function readRecord(file) {
  if (file.size > MAX_FILE_BYTES) throw new RangeError("a record has at most 256 KiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** @param {pb.Scene} scene */
export function titleOf({ game, players }) {
  const score = players.map(({ name, tokens }) => `${name} ${tokens}`).join(", ");
  return `${score} · ${game ? gameName(game) : ""} · ${new Date().toLocaleDateString()}`;
}
