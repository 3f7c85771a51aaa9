// Walks the server's tree of choices, a tap at a time.

import { button } from "../actions.js";
import { fill, h, lead, note, row } from "../dom.js";
import { cardButton } from "./cards.js";

/** @typedef {pb.Question_Choice} Choice */

/**
 * `answer` gets the last choice. With `movesOnly`, that is the one that settles a move.
 * @param {pb.Question} root @param {(choice: Choice) => unknown} answer
 * @param {(card: pb.Card) => Promise<Choice>} [unfold] fetches what follows a card that came alone
 */
export function question(root, answer, movesOnly = false, unfold = undefined) {
  const element = h("div", { class: "question" });

  /** @param {Choice[]} path @returns {unknown} */
  function take(path) {
    const last = path.at(-1);
    if (unfold && last && !last.next && !last.events.length)
      return unfold(last.card).then((whole) => take([whole]));
    if (last && (!last.next || (movesOnly && last.move))) return answer(last);
    draw(path);
    return lead(element);
  }

  /** @param {Choice[]} path */
  function draw(path) {
    const { text, choices } = path.at(-1)?.next ?? root;
    const groups = [...new Set(choices.map(({ group }) => group))].map((group) => {
      const members = choices.filter((choice) => choice.group === group);
      const areCards = members[0].card !== "CARD_UNSPECIFIED";
      const controls = members.map((choice) => {
        const tap = () => take([...path, choice]);
        return areCards ? cardButton(choice.card, tap) : button(choice.label, tap);
      });
      return [
        group && note(group),
        h("div", { class: areCards ? "choices cards" : "choices" }, controls),
      ];
    });
    const trail = path.map(({ label }) => label).join(" › ");
    const back =
      trail &&
      row(
        button("Back", () => take(path.slice(0, -1))),
        note(trail),
      );
    fill(element, h("h2", {}, text), groups, back);
    element.toggleAttribute("data-begun", path.length > 0);
  }

  draw([]);
  /** Taps as far as the move with this text. @param {string} text */
  const makeMove = (text) => take(pathTo(text, root) ?? []);
  return { element, makeMove };
}

/** @param {string} text @param {pb.Question | undefined} from @returns {Choice[] | undefined} */
function pathTo(text, from) {
  for (const choice of from?.choices ?? []) {
    const rest = choice.moveText === text ? [] : pathTo(text, choice.next);
    if (rest) return [choice, ...rest];
  }
  return undefined;
}
