// The latest reviews, kept in IndexedDB, since one can be larger than all of `localStorage`.

/**
 * @typedef {object} Shelved
 * @property {string} id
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

/** @param {string} id @returns {Promise<Shelved | undefined>} */
export const shelved = async (id) =>
  inMemory.get(id) ??
  store("readonly")
    .then((reviews) => done(reviews.get(id)))
    .catch(() => undefined);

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

/** The same records under the same scope get the same id. @param {unknown} content */
export function idOf(content) {
  const text = JSON.stringify(content);
  let [low, high] = [0x811c9dc5, text.length];
  for (let place = 0; place < text.length; place++) {
    low = Math.imul(low ^ text.charCodeAt(place), 0x01000193);
    high = Math.imul(high + low, 0x85ebca6b) ^ (high >>> 13);
  }
  return (high >>> 0).toString(36) + (low >>> 0).toString(36);
}
