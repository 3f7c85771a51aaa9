// The latest reviews, kept in IndexedDB, since one can be larger than all of `localStorage`.

import { currentOwner } from "./storage.js";

/**
 * @typedef {object} Shelved
 * @property {string} id
 * @property {string} [owner] as in `storage.js`
 * @property {string} [game] the id of the saved game that it is of
 * @property {pb.ReviewGameRequest_Record[]} records
 * @property {import("./storage.js").Scope} scope
 * @property {string[]} notes on files that could not be taken in
 * @property {{ options: string, review: pb.ReviewGameResponse, notes: string[] }} [found]
 */

const MOST_KEPT = 20;

/** Where there is no IndexedDB, they last until the page is left. @type {Map<string, Shelved>} */
const inMemory = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  if (!database) {
    const request = indexedDB.open("loveletter", 1);
    request.onupgradeneeded = () =>
      request.result.createObjectStore("reviews", { keyPath: "id" }).createIndex("at", "at");
    database = done(request);
  }
  return (await database).transaction("reviews", mode).objectStore("reviews");
}

/** @param {Shelved} review */
const isMine = (review) => (review.owner ?? "") === currentOwner();

/** @returns {Promise<Shelved[]>} */
async function everyones() {
  const stored = store("readonly").then((reviews) => done(reviews.getAll()));
  return [...inMemory.values(), ...(await stored.catch(() => []))];
}

/** The profile's own. */
export const allShelved = async () => (await everyones()).filter(isMine);

/** @param {string | undefined} id */
export const shelved = async (id) => (await allShelved()).find((review) => review.id === id);

/** @param {(review: Shelved) => boolean} isUnwanted */
export async function unshelve(isUnwanted, { isOwn = false } = {}) {
  for (const { id } of (await (isOwn ? allShelved() : everyones())).filter(isUnwanted)) {
    inMemory.delete(id);
    await store("readwrite")
      .then((reviews) => done(reviews.delete(id)))
      .catch(() => {});
  }
}

/**
 * Gives the id under which Review finds them.
 * @param {Shelved["records"]} records @param {Partial<Shelved>} more
 */
export async function submit(records, { scope = {}, notes = [], game } = {}) {
  const owner = currentOwner(),
    id = idOf([records, scope, notes]) + owner + (game ? idOf(game) : "");
  await shelve((await shelved(id)) ?? { id, owner, game, records, scope, notes });
  return id;
}

/** @param {Shelved} review */
export async function shelve(review) {
  inMemory.set(review.id, review);
  try {
    const reviews = await store("readwrite");
    await done(reviews.put({ ...review, at: Date.now() }));
    const ids = await done(reviews.index("at").getAllKeys());
    for (const id of ids.slice(0, -MOST_KEPT)) reviews.delete(id);
    await new Promise((resolve, reject) => {
      reviews.transaction.oncomplete = resolve;
      reviews.transaction.onabort = reject;
    });
    inMemory.delete(review.id);
  } catch {
    // It stays in memory.
  }
}

/** The same content gets the same id. @param {unknown} content */
export function idOf(content, radix = 36) {
  const text = JSON.stringify(content);
  let [low, high] = [0x811c9dc5, text.length];
  for (let place = 0; place < text.length; place++) {
    low = Math.imul(low ^ text.charCodeAt(place), 0x01000193);
    high = Math.imul(high + low, 0x85ebca6b) ^ (high >>> 13);
  }
  return (high >>> 0).toString(radix) + (low >>> 0).toString(radix);
}
