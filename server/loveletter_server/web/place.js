// Where the person is, kept in the address as `#page/detail?name=value`, so that a reload, Back
// and a second tab all come to the same place.

import { plainButton } from "./actions.js";
import { fill, h, titleRow } from "./dom.js";

/** @typedef {Record<string, string | number | undefined>} Marks */

export function here() {
  const [, page = "", detail = "", query = ""] =
    location.hash.match(/^#(\w*)\/?([^?]*)\??(.*)/) ?? [];
  /** @type {Record<string, string | undefined>} */
  const marks = Object.fromEntries(new URLSearchParams(query));
  return { page, detail, marks };
}

/** Empty marks are left out. @param {string} path such as `play/ID` @param {Marks} marks */
export function address(path, marks = {}) {
  const kept = Object.entries(marks).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(kept.map(([name, value]) => [name, String(value)]));
  return `#${path}${kept.length ? `?${query}` : ""}`;
}

/** Opens another place. @param {string} path @param {Marks} marks */
export const go = (path, marks = {}) => void (location.hash = address(path, marks));

/**
 * Notes a move within the page, which has drawn it by itself. Marks that are not given stay.
 * @param {Marks} marks @param {{ isStep?: boolean }} how Back returns from a step
 */
export function remember(marks, { isStep = false } = {}) {
  const now = here();
  const path = now.detail ? `${now.page}/${now.detail}` : now.page || "advisor";
  const next = address(path, { ...now.marks, ...marks });
  if (next !== location.hash) relabel(next, isStep);
}

/** Gives what is on screen another address. @param {string} next */
export function relabel(next, isStep = false) {
  history[isStep ? "pushState" : "replaceState"](null, "", next);
  markDrawn();
}

/** Whatever drives the page can tell by this that it has caught up with its address. */
export const markDrawn = () =>
  document.querySelector("main")?.setAttribute("data-place", location.hash);

/** A sheet over the page, which Back closes. @param {string} title @param {import("./dom.js").Children} children */
export function showDialog(title, ...children) {
  const dialog = h("dialog", { "aria-label": title });
  const close = () => dialog.close();
  history.pushState("dialog", "");
  addEventListener("popstate", close, { once: true });
  dialog.onclose = () => {
    dialog.remove();
    if (history.state === "dialog") history.back();
  };
  dialog.onclick = ({ target }) => void (target === dialog && close());
  const top = titleRow(h("h2", {}, title), plainButton("Close", close));
  document.body.append(fill(dialog, top, h("div", { tabindex: 0 }, children)));
  dialog.showModal();
  return dialog;
}

/** Twelve hexadecimal digits. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
