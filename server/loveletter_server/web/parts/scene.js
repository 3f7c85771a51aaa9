// The table as one player sees it.

import { folded, h, note, panel } from "../dom.js";
import { counted } from "../words.js";
import { chip } from "./cards.js";
import { rules } from "./games.js";

/** @param {pb.Scene} scene */
export function tablePanel(scene) {
  const placed = [
    ...scene.underDeck,
    ...scene.players.flatMap(({ hand }, seat) => (seat === scene.seat ? [] : hand)),
  ];
  const unseen = scene.unseen.map(({ card, copies }) => {
    const left = copies - placed.filter((each) => each === card).length;
    return left > 0 && chip(card, left);
  });
  return panel(
    h(
      "h2",
      {},
      scene.isPlayOff ? "Play-off" : scene.round ? `Round ${scene.round}` : "The table",
      h("small", {}, ` · ${counted(scene.deckSize, "card")} to draw`),
    ),
    h(
      "ul",
      { class: scene.players.length > 4 ? "seats many" : "seats" },
      scene.players.map((player, seat) => seatItem(player, seat === scene.seat, !scene.isPlayOff)),
    ),
    scene.faceUp.length > 0 && [
      h("h3", {}, "Set aside"),
      h(
        "p",
        {},
        scene.faceUp.map((card) => chip(card)),
      ),
    ],
    scene.underDeck.length > 0 && [
      h("h3", {}, "Under the deck, the very bottom first"),
      h(
        "p",
        {},
        scene.underDeck.map((card) => chip(card)),
      ),
    ],
    h("h3", {}, "Not seen yet"),
    h("p", {}, unseen),
    scene.story.length > 0 && folded("The round so far", story(linesOf(scene))),
  );
}

/** @param {pb.Scene_Player} player @param {boolean} isViewer @param {boolean} withTokens */
function seatItem(player, isViewer, withTokens) {
  const states = [player.isToMove && "to move", player.wonRound && "won", ...player.states];
  const tags = states.map((text) => text && h("span", { class: "tag" }, text));
  const goal = Math.max(rules().tokensToWin, player.tokens);
  const tokens = h(
    "span",
    { class: "tokens", role: "img", "aria-label": `${player.tokens} of ${counted(goal, "token")}` },
    "●".repeat(player.tokens) + "○".repeat(goal - player.tokens),
  );
  const name = h(
    "strong",
    {},
    h("bdi", {}, player.name),
    isViewer && player.name !== "You" && " (you)",
  );
  return h(
    "li",
    { class: player.isOut ? "out" : undefined },
    h("div", {}, name, tags, withTokens && tokens),
    player.hand.length > 0 &&
      note(
        "Holding ",
        player.hand.map((card) => chip(card)),
      ),
    player.discards.length > 0 &&
      note(
        "Discarded ",
        player.discards.map((card) => chip(card)),
      ),
  );
}

/** The round's lines, with what they leave a beginner to work out. @param {pb.Scene} scene */
export const linesOf = ({ story, asides }) =>
  story.map((line, place) => (asides[place] ? `${line} (${asides[place]})` : line));

/** Those from the viewer's last play on. @param {pb.Scene} scene */
export const newsOf = (scene) => linesOf(scene).slice(scene.newsFrom);

/** @param {string[]} lines */
export const story = (lines) =>
  h(
    "ol",
    { class: "story" },
    lines.map((line) => h("li", {}, line)),
  );

/** Each of the viewer's cards, with its rule. @param {pb.Scene} scene */
export function handOf(scene) {
  const cards = [...new Set(scene.players[scene.seat].hand)];
  return rules()
    .cards.filter(({ card }) => cards.includes(card))
    .map(({ card, rule }) => note(chip(card), rule));
}
