// What the browser keeps. The 1 in each key is the format's version.

/** @typedef {{ id: string, record: string }} Kept */
/** @typedef {{ assumed?: pb.Rivals, fromRound?: number }} Scope */

const SHARED = {
  token: "",
  /** The game last chosen, as `games.js` names it. */
  game: "",
  /** House rules for new games. A goal of 0 is the booklet's. */
  ties: /** @type {pb.Ties} */ ("TIES_UNSPECIFIED"),
  goal: 0,
  tutor: /** @type {pb.Grade} */ ("GRADE_MISTAKE"),
  rivals: /** @type {pb.Rivals} */ ("RIVALS_UNSPECIFIED"),
  search: true,
  /** The bot last played against. */
  bot: /** @type {pb.Policy} */ ("POLICY_UNSPECIFIED"),
  /** The key to each profile, the one in use first. `owner` marks what is kept for it here. */
  keys: /** @type {{ key: string, owner: string }[]} */ ([]),
  /** From before there were keys. These three are read once, and emptied. */
  profile: "",
  followed: /** @type {Kept[]} */ ([]),
  matches: /** @type {Kept[]} */ ([]),
};

/** What each profile has to itself. */
const OWN = {
  /** The `id` of the game that the advisor has open. */
  following: "",
  /** The players last typed in, by seat. */
  names: /** @type {string[]} */ ([]),
  /** The taps so far of a snapshot that is being taken. */
  snapshot: /** @type {{ owner?: string }} */ ({}),
  /** The last review, and the place in it. */
  review: /** @type {{ id?: string, move?: number }} */ ({}),
  /** What is in Review's box. */
  draft: /** @type {{ text?: string, isSent?: boolean }} */ ({}),
  /** Release 0.1's undone steps of the game whose record is `of`, and its last review. */
  ahead: /** @type {Partial<pb.FollowGameRequest_Ahead> & { of?: string }} */ ({}),
  reviewed: /** @type {pb.ReviewGameRequest_Record[]} */ ([]),
  scope: /** @type {Scope} */ ({}),
};
const FRESH = { ...SHARED, ...OWN };

let owner = "";

export const currentOwner = () => owner;

/** @param {string} id */
export const useOwner = (id) => void (owner = id);

/** @param {string} key */
const nameOf = (key, whose = owner) =>
  `loveletter.1.${key}${key in OWN && whose ? `.${whose}` : ""}`;

/** What the browser would not keep, which lasts until the page is left. @type {Map<string, string>} */
const unsaved = new Map();

/** @template {keyof FRESH} Key @param {Key} key @returns {typeof FRESH[Key]} */
export function load(key) {
  try {
    const text = unsaved.get(nameOf(key)) ?? localStorage.getItem(nameOf(key));
    const value = JSON.parse(text ?? "null");
    return value?.constructor === FRESH[key].constructor ? value : FRESH[key];
  } catch {
    return FRESH[key];
  }
}

/** @template {keyof FRESH} Key @param {Key} key @param {typeof FRESH[Key]} value */
export function save(key, value) {
  try {
    localStorage.setItem(nameOf(key), JSON.stringify(value));
    unsaved.delete(nameOf(key));
  } catch {
    unsaved.set(nameOf(key), JSON.stringify(value));
  }
}

/** @param {string} whose */
export function clearOwn(whose) {
  for (const name of Object.keys(OWN).map((key) => nameOf(key, whose))) {
    unsaved.delete(name);
    try {
      localStorage.removeItem(name);
    } catch {
      // Nothing could be kept there either.
    }
  }
}
