// The server's JSON routes.

import { load, save } from "./storage.js";

export const ABORTED = 10;
export const STARTING = 14;
export const NEEDS_TOKEN = 16;

export class Refusal extends Error {
  /** @param {pb.Error} error */
  constructor({ code, message, field, line }) {
    const text = line ? `line ${line}: ${message}` : message;
    super(text[0].toUpperCase() + text.slice(1));
    this.code = code;
    this.field = field;
  }
}

/** @param {string} token */
export const useToken = (token) => save("token", token.replace(/[^!-~]/g, ""));

/**
 * @template {keyof pb.Methods} Name
 * @param {Name} name @param {pb.Request<pb.Methods[Name][0]>} request
 * @returns {Promise<pb.Methods[Name][1]>}
 */
export async function call(name, request) {
  const response = await fetch(`loveletter.v1.${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${load("token")}` },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error("The server cannot be reached. Your game is kept: try again when it is back.");
  });
  const answer = await response.json().catch(() => {
    throw new Error(`The server answered with status ${response.status}. Try again.`);
  });
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** For a field that the server always fills in. @template T @param {T | undefined} value */
export function given(value) {
  if (value === undefined) throw new Error("The server's answer is incomplete. Reload the page.");
  return value;
}
