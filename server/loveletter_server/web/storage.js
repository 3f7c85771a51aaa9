// What the browser keeps. The 1 in each key is the format's version.

/** @typedef {{ id: string, title: string, record: string, assumed?: pb.Rivals }} Kept */
/** @typedef {{ assumed?: pb.Rivals, fromRound?: number }} Scope */

const FRESH = {
  token: "",
  /** The game last chosen, as `games.js` names it. */
  game: "",
  /** House rules for new games. A goal of 0 is the booklet's. */
  ties: /** @type {pb.Ties} */ ("TIES_UNSPECIFIED"),
  goal: 0,
  tutor: /** @type {pb.Grade} */ ("GRADE_MISTAKE"),
  rivals: /** @type {pb.Rivals} */ ("RIVALS_UNSPECIFIED"),
  search: true,
  /** Whose games and drills this browser shows. */
  profile: "",
  /** The bot last played against. */
  bot: /** @type {pb.Policy} */ ("POLICY_UNSPECIFIED"),
  /** The `id` of the game that the advisor has open. */
  following: "",
  /** The steps that are undone or waiting in the game whose record is `of`. */
  ahead: /** @type {Partial<pb.FollowGameRequest_Ahead> & { of?: string }} */ ({}),
  /** The players last typed in, by seat. */
  names: /** @type {string[]} */ ([]),
  /** The taps so far of a snapshot that is being taken. */
  snapshot: /** @type {{ owner?: string }} */ ({}),
  followed: /** @type {Kept[]} */ ([]),
  /** From before profiles. They are only read, to bring them into the first. */
  matches: /** @type {Kept[]} */ ([]),
  reviewed: /** @type {pb.ReviewGameRequest_Record[]} */ ([]),
  /** What the match that `reviewed` came from says of its review. */
  scope: /** @type {Scope} */ ({}),
};

/** What the browser would not keep, which lasts until the page is left. @type {Map<string, string>} */
const unsaved = new Map();

/** @template {keyof FRESH} Key @param {Key} key @returns {typeof FRESH[Key]} */
export function load(key) {
  try {
    const text = unsaved.get(key) ?? localStorage.getItem(`loveletter.1.${key}`);
    const value = JSON.parse(text ?? "null");
    return value?.constructor === FRESH[key].constructor ? value : FRESH[key];
  } catch {
    return FRESH[key];
  }
}

/** @template {keyof FRESH} Key @param {Key} key @param {typeof FRESH[Key]} value */
export function save(key, value) {
  try {
    localStorage.setItem(`loveletter.1.${key}`, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(value));
  }
}

/** Puts a game first in its list. @param {"followed" | "matches"} list @param {Kept} game */
export const keep = (list, game) =>
  save(list, [game, ...load(list).filter(({ id }) => id !== game.id)]);
