// The server's JSON routes.

import { load, save } from "./storage.js";

export const INVALID = 3;
export const NOT_FOUND = 5;
export const ABORTED = 10;
export const STARTING = 14;
export const NEEDS_TOKEN = 16;
const UNKNOWN = 2;

/** A call that got no answer, or was refused. */
export class Failure extends Error {
  /** @param {string} message @param {number} code gRPC's @param {string} field of the request */
  constructor(message, code = UNKNOWN, field = "") {
    super(message);
    this.code = code;
    this.field = field;
    /** Whether the same call could succeed later. */
    this.mayPass = code !== INVALID && code !== NOT_FOUND;
  }
}

/** @param {pb.Error} error */
export function refusal({ code, message, field, line }) {
  const text = line ? `line ${line}: ${message}` : message;
  return new Failure(text[0].toUpperCase() + text.slice(1), code, field);
}

/** @param {string} token */
export const useToken = (token) => save("token", token.replace(/[^!-~]/g, ""));

/** @type {AbortSignal | undefined} */
let actionSignal;

/** Calls from now on belong to the action with this signal. @param {AbortSignal | undefined} signal */
export const useSignal = (signal) => void (actionSignal = signal);

/**
 * @template {keyof pb.Methods} Name
 * @param {Name} name @param {pb.Request<pb.Methods[Name][0]>} request
 * @returns {Promise<pb.Methods[Name][1]>}
 */
export async function call(name, request, signal = actionSignal) {
  const response = await fetch(`loveletter.v1.${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${load("token")}` },
    body: JSON.stringify(request),
    signal,
  }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  signal?.throwIfAborted();
  if (!response) throw new Failure("The server cannot be reached. Nothing is lost.");
  if (!answer) throw new Failure(`The server's answer was cut off (status ${response.status}).`);
  if (!response.ok) throw refusal(answer);
  return answer;
}

/** @param {unknown} error @param {number} code */
export const isRefused = (error, code) => error instanceof Failure && error.code === code;

/** For a field that the server always fills in. @template T @param {T | undefined} value */
export function given(value) {
  if (value === undefined) throw new Error("The server's answer is incomplete. Reload the page.");
  return value;
}
