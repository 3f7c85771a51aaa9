// Numbers and names as the coach says them.

/** Never 0% or 100% for what is merely near. @param {number} chance */
export function percent(chance) {
  if (chance > 1e-6 && chance < 0.005) return "<1%";
  return chance >= 0.995 && chance < 1 - 1e-6 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** With no minus before a zero. @param {number} figure */
export const fixed = (figure, digits = 1) => (+figure.toFixed(digits)).toFixed(digits);

/** @param {number | undefined} error */
export const plusMinus = (error) => (error === undefined ? "" : `\u00a0±\u00a0${error.toFixed(1)}`);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `CARD_POISON_IVY` is Poison Ivy, and `GRADE_BEST` is Best. @param {pb.Card | pb.Grade} value */
export function nameOf(value) {
  const [, ...words] = value.split("_");
  const separator = value === "CARD_TWO_FACE" ? "-" : " ";
  return words.map((word) => word[0] + word.slice(1).toLowerCase()).join(separator);
}

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** The terminal's unit is called a point here. @param {string} text from the server */
export const inPoints = (text) => text.replace(/(\d) pp\b/g, "$1 points");
