// Taking a round up from what lies on the table, a player at a time.

import { button, plainButton } from "../../actions.js";
import { given } from "../../api.js";
import { field, fill, h, lead, note, row, select } from "../../dom.js";
import { load, save } from "../../storage.js";
import { faceUpPicker, pilePicker } from "../cards.js";
import { cardsInPlay, ruleOf } from "../games.js";
import { toggle } from "./score.js";

/**
 * Until `isProtected` is said, it follows from the pile's last card.
 * @typedef {{ pile: pb.Card[], isOut: boolean, isProtected?: boolean, backs: string[], holds: string }} Seat
 */
/** @typedef {{ owner?: string, at: number, faceUp: pb.Card[], seats: Seat[] }} Draft */
/**
 * @typedef {object} Start
 * @property {pb.Card[]} [faceUp]
 * @property {Omit<pb.Snapshot, "protected"> & { protected?: number[] }} [snapshot]
 * @property {{ seat: number, holds?: pb.Card }[]} [known]
 */
/**
 * @typedef {object} Task
 * @property {string} owner what it is for, by which a reload finds the taps so far
 * @property {pb.Game} game
 * @property {string[]} names
 * @property {number} seat the viewer's
 * @property {Start} from
 * @property {(round: pb.Request<pb.FollowGameRequest_NewRound>) => Promise<unknown>} done
 */

/** @param {string} owner */
export const isBegun = (owner) => Boolean(owner) && load("snapshot").owner === owner;

export const forgetSnapshot = () => save("snapshot", {});

/** @param {Task} task */
export function snapshotForm(task) {
  const element = h("div", { class: "question" });
  const count = given(task.game.faceUpCount);
  const draft = isBegun(task.owner) ? /** @type {Draft} */ (load("snapshot")) : drafted(task);
  const keep = () => save("snapshot", draft);

  /** The face-up cards are at -1, and the turn comes after the seats. @param {number} at @returns {Element} */
  function turnTo(at) {
    draft.at = at;
    keep();
    const back = at > -Math.sign(count) && plainButton("Back", () => lead(turnTo(at - 1)));
    const next = plainButton("Next", () => lead(turnTo(at + 1)), { class: "primary" });
    if (at === draft.seats.length) return fill(element, whoseTurn(task, draft), row(back));
    /** @param {pb.Card[]} cards */
    const setAside = (cards) => {
      draft.faceUp = cards;
      return cards.length === count ? lead(turnTo(0)) : keep();
    };
    const asked =
      at < 0 ? faceUpPicker(count, setAside, draft.faceUp) : seatForm(task, draft, at, keep);
    return fill(element, asked, h("div", { class: "row onward" }, back, next));
  }

  return turnTo(draft.at);
}

/** @param {Task} task @returns {Draft} */
function drafted({ owner, game, names, from: { faceUp = [], snapshot, known = [] } }) {
  const seats = names.map((_, seat) => ({
    pile: snapshot?.piles[seat].cards ?? [],
    isOut: snapshot?.out.includes(seat) ?? false,
    isProtected: snapshot?.protected?.includes(seat),
    backs: (snapshot?.bets ?? []).filter((bet) => bet.seat === seat).map((bet) => `${bet.backs}`),
    holds: known.find((event) => event.seat === seat)?.holds ?? "",
  }));
  return { owner, at: faceUp.length < given(game.faceUpCount) ? -1 : 0, faceUp, seats };
}

/** @param {Seat} seat */
function isProtected({ pile, isOut, isProtected }) {
  const protecting = pile.map((card) => ruleOf(card).protects);
  return !isOut && protecting.includes(true) && (isProtected ?? given(protecting.at(-1)));
}

/** The last card of a player who is out was never played. @param {Seat} seat */
const betsOf = ({ pile, isOut }) =>
  pile.slice(0, isOut ? -1 : undefined).filter((card) => ruleOf(card).bets);

/** @param {Task} task @param {Draft} draft @param {number} at @param {() => void} keep */
function seatForm({ names, seat: viewer }, draft, at, keep) {
  const seat = draft.seats[at],
    isMine = at === viewer;
  const [states, menus] = [h("div", { class: "choices" }), h("div")];

  /** @param {[string, string][]} options @param {string} chosen @param {(value: string) => unknown} set */
  function menu(options, chosen, set) {
    const control = select(options, chosen);
    control.onchange = () => {
      set(control.value);
      keep();
    };
    return control;
  }

  /** @param {string} label @param {boolean} isOn @param {"isOut" | "isProtected"} key */
  const state = (label, isOn, key) =>
    toggle(label, isOn, (isNowOn) => {
      seat[key] = isNowOn;
      drawStates();
      [...states.querySelectorAll("button")].find((each) => each.textContent === label)?.focus();
    });

  function drawStates() {
    keep();
    const canBeOut = !isMine && names.length > 2 && seat.pile.length > 0;
    seat.isOut &&= canBeOut;
    const canBeSafe = !seat.isOut && seat.pile.some((card) => ruleOf(card).protects);
    fill(
      states,
      canBeOut && state("Is out", seat.isOut, "isOut"),
      canBeSafe && state("Protected", isProtected(seat), "isProtected"),
    );
    /** @type {[string, string][]} */
    const others = names.flatMap((name, other) => (other === at ? [] : [[`${other}`, name]]));
    /** @type {[string, string][]} */
    const cards = cardsInPlay().map(({ card, name }) => [card, name]);
    fill(
      menus,
      betsOf(seat).map((card, n) =>
        field(
          `Whom does the ${ruleOf(card).name} back?`,
          menu([["", "Don't know"], ...others], seat.backs[n], (value) => (seat.backs[n] = value)),
        ),
      ),
      !isMine &&
        !seat.isOut &&
        field(
          "Do you know the card in their hand?",
          menu([["", "No"], ...cards], seat.holds, (value) => (seat.holds = value)),
        ),
    );
  }

  const elsewhere = [...draft.faceUp, ...draft.seats.flatMap((s) => (s === seat ? [] : s.pile))];
  /** @param {pb.Card[]} cards */
  function changed(cards) {
    Object.assign(seat, { pile: cards, isProtected: undefined });
    drawStates();
  }
  drawStates();
  return [
    h("h2", {}, isMine ? "What have you discarded?" : `What has ${names[at]} discarded?`),
    note(`Player ${at + 1} of ${names.length}. Tap the oldest first.`),
    pilePicker(seat.pile, elsewhere, changed),
    states,
    menus,
  ];
}

/** @param {Task} task @param {Draft} draft */
function whoseTurn({ names, done }, { seats, faceUp }) {
  const element = h("div");
  const standing = seats.flatMap((seat, place) => (seat.isOut ? [] : [place]));

  /** @param {number} starter @param {number} [marked] */
  async function finish(starter, marked) {
    const snapshot = {
      piles: seats.map(({ pile }) => ({ cards: pile })),
      out: seats.flatMap(({ isOut }, seat) => (isOut ? [seat] : [])),
      protected: standing.filter((seat) => isProtected(seats[seat])),
      marked,
      bets: seats.flatMap((each, seat) =>
        betsOf(each).flatMap((_, n) => (each.backs[n] ? [{ seat, backs: +each.backs[n] }] : [])),
      ),
    };
    const known = standing
      .filter((seat) => seats[seat].holds)
      .map((seat) => ({ seat, holds: /** @type {pb.Card} */ (seats[seat].holds) }));
    const draft = load("snapshot");
    forgetSnapshot();
    await done({ faceUp, starter, snapshot, known }).catch((error) => {
      save("snapshot", draft);
      throw error;
    });
  }

  /** @param {string} text @param {(seat: number) => unknown} chosen @param {import("../../dom.js").Child} [more] */
  function ask(text, chosen, more) {
    const controls = standing.map((seat) => button(names[seat], () => chosen(seat)));
    return fill(element, h("h2", {}, text), h("div", { class: "choices" }, controls, more));
  }

  return ask("Whose turn is it?", (starter) => {
    const last = given(standing.at(standing.indexOf(starter) - 1));
    const card = seats[last].pile.at(-1);
    if (!card || !ruleOf(card).marks) return finish(starter);
    const nobody = button("Nobody, or don't know", () => finish(starter));
    const text = `Whom did the ${ruleOf(card).name} mark?`;
    return lead(ask(text, (marked) => finish(starter, marked), nobody));
  });
}
