// Building the page. Strings always become text nodes, so nothing from a record is ever markup.

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Children} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), children);
}

/** @param {string} tag @param {Attributes} attributes @param {Children} children */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(withAttributes(element, attributes), children);
}

/** @template {Element} E @param {E} element @param {Children} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
const nodes = (child) => (Array.isArray(child) ? child.flatMap(nodes) : child ? [child] : []);

/** @template {Element} E @param {E} element @param {Attributes} attributes */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** @param {Children} children */
export const panel = (...children) => h("section", { class: "panel" }, children);

/** @param {Children} children */
export const row = (...children) => h("div", { class: "row" }, children);

/** @param {Children} children */
export const note = (...children) => h("p", { class: "note" }, children);

/** A heading, with a way out beside it. @param {Element} heading @param {Element} control */
export const titleRow = (heading, control) => h("div", { class: "row title" }, heading, control);

/** @param {string} label @param {Element} control */
export const field = (label, control) => h("label", {}, h("span", {}, label), control);

/** Two columns where there is room. @param {Child} first @param {Child} second */
export const columns = (first, second) =>
  h("div", { class: "columns" }, h("div", {}, first), h("div", {}, second));

/** @param {string} summary @param {Children} children */
export const folded = (summary, ...children) =>
  h("details", {}, h("summary", {}, summary), children);

/** @param {[value: string, label: string][]} options @param {string} [chosen] */
export function select(options, chosen) {
  const items = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("select", {}, items);
}

/** The first cell of each row heads it. @param {string[]} headings @param {Children[]} rows */
export function table(headings, rows) {
  const body = rows.map(([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    ),
  );
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** Takes the keyboard and the screen reader to what has just appeared. @param {Element} part */
export function lead(part) {
  const heading = part.querySelector("h1, h2, h3");
  if (!(heading instanceof HTMLElement)) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  heading.scrollIntoView({ block: "nearest" });
}

/** For screen readers alone. @param {string} text */
export const announce = (text) => document.querySelector("#news")?.replaceChildren(text);
