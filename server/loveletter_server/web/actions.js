// What a tap sets going. Every control goes through here, so on every page a double tap counts
// once, only the answer still wanted is shown, a wait has words, and a failure can be tried again.

import { Failure, NEEDS_TOKEN, useSignal, useToken } from "./api.js";
import { field, fill, h, note, row } from "./dom.js";

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 32;
const PATIENCE_MS = 700;
const CANCELLED = new Failure("You stopped this before it was done.");

/** @typedef {{ control: Element, stop: AbortController }} Action */
/** @type {Action | undefined} */
let running;
let lastTap = { x: 0, y: 0, timeStamp: -Infinity };
let hasTypedToken = false;

/** The second half of a double tap would land on whatever the first brought up. */
export function ignoreDoubleTaps() {
  /** @param {MouseEvent} event */
  function judge(event) {
    const { x, y, timeStamp, detail, target } = event;
    if (!detail || !(target instanceof Element)) return; // A key has no detail.
    const isNear = Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP_PX;
    if (isNear && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS) {
      event.preventDefault();
      event.stopPropagation();
    } else if (target.closest("button:not([data-repeats]), a")) lastTap = { x, y, timeStamp };
  }
  addEventListener("click", judge, { capture: true });
}

/**
 * Runs what a control does, in place of any action that is still waiting for the server: the
 * calls of that one are dropped, and it goes no further. A failure appears beside the control.
 * @param {Element} control @param {() => unknown} action
 */
export async function attempt(control, action) {
  running?.stop.abort();
  const stop = new AbortController();
  const mine = (running = { control, stop });
  useSignal(stop.signal);
  document.querySelectorAll(".failure:not(.later > *), .notice").forEach((old) => old.remove());
  control.ariaBusy = "true";
  const words = h("div", { class: "toast", role: "status" }, waiting(stop));
  const timer = setTimeout(() => document.querySelector("main")?.append(words), PATIENCE_MS);
  try {
    await action();
  } catch (error) {
    if (running === mine) showBeside(control, error, () => attempt(control, action));
  } finally {
    clearTimeout(timer);
    words.remove();
    if (running === mine || running?.control !== control) control.ariaBusy = null;
    if (running === mine) running = undefined;
    if (!running) useSignal(undefined);
  }
}

/**
 * A part of the page that fills itself in, while the rest can be used. Other actions leave it
 * running, and it stops once it is off the page.
 * @param {import("./dom.js").Child} words such as "Working out the advice…"
 * @param {(signal: AbortSignal) => Promise<import("./dom.js").Child>} work gives `signal` to its calls
 */
export function later(words, work) {
  const element = h("div", { class: "later" });
  async function run() {
    const stop = new AbortController();
    const watch = setInterval(() => element.isConnected || stop.abort(), PATIENCE_MS);
    fill(element, waiting(stop, words)).ariaBusy = "true";
    fill(element, await work(stop.signal).catch((error) => failure(error, run))).ariaBusy = null;
    clearInterval(watch);
  }
  run();
  return element;
}

/** @param {import("./dom.js").Child} label @param {() => unknown} action @param {import("./dom.js").Attributes} attributes */
export const button = (label, action, attributes = {}) => {
  const control = plainButton(
    label,
    () => control.ariaBusy || attempt(control, action),
    attributes,
  );
  return control;
};

/**
 * For what needs no server, and should leave a running action alone.
 * @param {import("./dom.js").Child} label @param {() => unknown} action @param {import("./dom.js").Attributes} attributes
 */
export function plainButton(label, action, attributes = {}) {
  const control = h("button", { type: "button", ...attributes }, label);
  control.onclick = () => void action();
  return control;
}

/** Says what became of a tap, until the next one. @param {string} text */
export function notify(text) {
  const notice = h("p", { class: "notice", role: "alert" }, text);
  document.querySelector("main")?.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/** @param {AbortController} stop @param {import("./dom.js").Child} words */
const waiting = (stop, words = "Still working on it…") =>
  row(
    note(words),
    plainButton("Cancel", () => stop.abort(CANCELLED)),
  );

/** @param {Element} control @param {unknown} error @param {() => unknown} retry */
function showBeside(control, error, retry) {
  const message = failure(error, retry);
  if (!control.isConnected) document.querySelector("main")?.prepend(message);
  else if (control.matches("div, section, main")) control.append(message);
  else (control.closest(".row, .choices, label, table") ?? control).after(message);
  message.scrollIntoView({ block: "nearest" });
  message.querySelector("input")?.focus();
}

/** @param {unknown} error */
export const errorText = (error) =>
  h("p", { class: "error", role: "alert" }, error instanceof Error ? error.message : String(error));

/** What went wrong, and the way on if there is one. @param {unknown} error @param {() => unknown} retry */
function failure(error, retry) {
  const element = h("div", { class: "failure" });
  if (error instanceof TypeError || error instanceof ReferenceError) reportError(error); // A bug.
  if (!(error instanceof Failure)) return fill(element, errorText(error));
  if (error.code === NEEDS_TOKEN) return fill(element, signIn(retry));
  return fill(element, errorText(error), error.mayPass && row(plainButton("Try again", retry)));
}

/** @param {() => unknown} retry */
function signIn(retry) {
  const input = h("input", { type: "password", autocomplete: "current-password" });
  const submit = () => {
    // On the home screen there is no address bar to open a link in.
    const [link] = input.value.trim().match(/#.*\btoken=.*/) ?? [];
    if (link) return (location.hash = link);
    useToken(input.value);
    hasTypedToken = true;
    return retry();
  };
  input.onkeydown = ({ key }) => void (key === "Enter" && submit());
  const wasWrong = hasTypedToken;
  hasTypedToken = false;
  return [
    h("h2", {}, "This server needs its token"),
    note(
      "The token is a password. Whoever started the server has it. If it showed a QR code, scan that again, or paste its link here.",
    ),
    wasWrong && errorText("That is not this server's token."),
    field("Token", input),
    row(plainButton("Open", submit, { class: "primary" })),
  ];
}
