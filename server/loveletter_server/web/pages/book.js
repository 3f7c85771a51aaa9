// Opening hands, the odds of a match, and the certificate.

import { attempt, button, later } from "../actions.js";
import { call, given } from "../api.js";
import {
  columns,
  field,
  fill,
  folded,
  h,
  lead,
  note,
  panel,
  row,
  select,
  table,
  titleRow,
} from "../dom.js";
import { chip, faceUpPicker, shortName } from "../parts/cards.js";
import { followGame, follower } from "../parts/following/follower.js";
import {
  cardsInPlay,
  caveat,
  chosenGame,
  gameSelect,
  houseRules,
  rules,
  useRules,
} from "../parts/games.js";
import { coloured, fitsAGrid, handGrid, splitOf } from "../parts/hands.js";
import { basis, options, optionsControl } from "../parts/options.js";
import { rangesPanel } from "../parts/ranges.js";
import { here, remember } from "../place.js";
import { idOf } from "../shelf.js";
import { listed, nameOf, percent, plusMinus } from "../words.js";

/** @param {HTMLElement} page */
export async function book(page) {
  const picker = h("div"),
    contents = h("div");

  async function draw() {
    fill(picker);
    fill(contents);
    const game = chosenGame(),
      count = given(game.faceUpCount);
    await useRules(game);
    const deck = cardsInPlay().map(({ card }) => card);
    const named = here().marks.up?.split(".") ?? [];
    const marked = named.flatMap((name) => deck.filter((card) => card === `CARD_${name}`));
    const first = marked.length === count ? marked : deck.slice(0, count);
    /** @param {pb.Card[]} cards */
    async function turnTo(cards) {
      fill(contents);
      if (cards.length < count) return;
      const up = cards.map((card) => card.replace("CARD_", "")).join(".");
      remember({ up, line: "" }, { isStep: true });
      await attempt(contents, () => show(contents, game, cards));
    }
    fill(picker, caveat(), count > 0 && faceUpPicker(count, turnTo, first));
    remember({ table: menu.value });
    await show(contents, game, first);
  }

  /** A line has the old rules in its record. */
  function redraw() {
    remember({ line: "" });
    attempt(menu, draw);
  }
  const menu = gameSelect(() => {
    remember({ table: menu.value, up: "", line: "" }, { isStep: true });
    attempt(menu, draw);
  });
  fill(
    page,
    titleRow(h("h1", {}, "Opening book"), h("a", { href: "#crib", class: "button" }, "Crib sheet")),
    panel(columns([field("Game", menu), houseRules(redraw)], picker)),
    contents,
  );
  await draw();
}

/** The grid, or the line that the address names. @param {HTMLElement} element @param {pb.Game} game @param {pb.Card[]} faceUp */
async function show(element, game, faceUp) {
  /** @param {string} line */
  const turnTo = async (line) => {
    remember({ line }, { isStep: true });
    await show(element, game, faceUp);
    lead(element);
  };
  const { line } = here().marks;
  if (line) {
    const steps = h("div");
    await follower(steps, await followGame({ recordText: line }), {
      id: idOf(faceUp),
      keep: async ({ recordText }) => void remember({ line: recordText }),
    });
    const back = button("Back to the book", () => turnTo(""));
    fill(element, titleRow(h("h2", {}, "One hand, move by move"), back), steps);
    return;
  }
  const stored = await call("CoachService/GetBook", { game, faceUp, movesOnly: true });
  const { solution } = await call("SolverService/GetSolution", { game });
  /** @param {pb.GetBookResponse_Opening} opening */
  const follow = ({ recordText }) => turnTo(recordText);
  const layout = fitsAGrid() ? grid : handList;
  const squares = h("div", {}, layout(stored.openings, follow)),
    odds = h("div");
  const figures = later(
    "These are the solver's stored moves. The advice and its chances are on their way…",
    async (signal) => {
      const found = await call("CoachService/GetBook", { game, faceUp, ...options() }, signal);
      if (!squares.isConnected) return null;
      fill(squares, layout(found.openings, follow));
      fill(odds, found.matchOdds.length > 0 && matchOdds(found, game, faceUp));
      return footnotes(found);
    },
  );
  const moves = panel(
    h("h2", {}, "The first move"),
    squares,
    figures,
    optionsControl(() => turnTo("")),
  );
  fill(
    element,
    columns(
      [moves, rangesPanel({ recordText: stored.openings[0].recordText })],
      [odds, certificate(given(solution), game)],
    ),
  );
}

/** @param {pb.GetBookResponse} found */
function footnotes(found) {
  const shares = listed(found.seats.map(percent));
  const errors = found.openings.map(({ standardError = 0 }) => 100 * standardError);
  return [
    note(
      `From the starter on, the seats win ${shares} of these rounds if all play like the solver.`,
    ),
    errors.some(Boolean) &&
      note(
        `Sampled, with standard errors of up to ${Math.max(...errors).toFixed(1)} points.`,
        found.effort > 1 && ` The solver thought ${found.effort} times as long as usual.`,
      ),
    basis(found),
  ];
}

/** @param {pb.GetBookResponse_Opening[]} openings @param {(opening: pb.GetBookResponse_Opening) => unknown} follow */
function grid(openings, follow) {
  return [
    note(
      "Find your higher card at the side and your lower card below. Their square has the colour and number of the card to play, and your chance of the round. Two colours mean: play either, as often as its colour shows. Tap a square to follow the hand move by move.",
    ),
    handGrid(openings, (opening) => square(opening, follow)),
  ];
}

/**
 * For a deck of too many kinds to fit a grid on a phone.
 * @param {pb.GetBookResponse_Opening[]} openings @param {(opening: pb.GetBookResponse_Opening) => unknown} follow
 */
function handList(openings, follow) {
  const list = h("div", { class: "choices list hands" });
  const menu = select(
    cardsInPlay().map(({ card, name, value }) => [card, `${name} (${value})`]),
    here().marks.held,
  );
  const draw = () =>
    fill(
      list,
      openings
        .filter(({ hand }) => hand.some((card) => card === menu.value))
        .map((opening) => {
          const { most, chance, label } = summaryOf(opening);
          const other = opening.hand.find((card) => card !== menu.value) ?? opening.hand[0];
          const content = [chip(other), `play ${nameOf(most)}`, h("b", {}, chance)];
          return button(content, () => follow(opening), { title: label });
        }),
    );
  menu.onchange = () => {
    remember({ held: menu.value });
    draw();
  };
  return [
    field("One of your cards", menu),
    note(
      "Find your other card, with the one to play and your chance of the round. Tap it to follow the hand move by move.",
    ),
    draw(),
  ];
}

/** @param {pb.GetBookResponse_Opening} opening */
function summaryOf(opening) {
  const { most, share } = splitOf(opening);
  const error = opening.standardError === undefined ? "" : plusMinus(100 * opening.standardError);
  const chance = opening.probability ? percent(opening.win) : "";
  const label = `${opening.hand.map(nameOf).join(" and ")}: play ${nameOf(most)} ${percent(share)} of the time${chance && `, to win ${chance}${error}`}`;
  return { most, chance, label };
}

/** @param {pb.GetBookResponse_Opening} opening @param {(opening: pb.GetBookResponse_Opening) => unknown} follow */
function square(opening, follow) {
  if (!opening.moves.length) return h("span", { class: "note" }, "out");
  const { most, chance, label } = summaryOf(opening);
  const content = [h("b", {}, shortName(most)), chance];
  const control = button(content, () => follow(opening), { "aria-label": label, title: label });
  return coloured(control, opening);
}

/** @param {pb.GetBookResponse} found @param {pb.Game} game @param {pb.Card[]} faceUp */
function matchOdds({ matchOdds, matchStandardError }, game, faceUp) {
  const scores = Array.from({ length: rules().tokensToWin }, (_, tokens) => String(tokens));
  /** @param {string[]} score */
  const standing = (score) => matchOdds.find(({ tokens }) => tokens.join() === score.join());
  /** @param {string[]} score */
  const oddsAt = (score) => given(standing(score)).win;
  const menus = matchOdds[0].tokens.map(() => select(scores.map((tokens) => [tokens, tokens])));
  const outputs = menus.map(() => h("output"));
  const chosen = () => menus.map(({ value }) => value);
  /** A game with very many scores sends each when it is asked for. */
  async function update() {
    const tokens = chosen().map(Number);
    if (!standing(chosen()))
      matchOdds.push(...(await call("CoachService/GetBook", { game, faceUp, tokens })).matchOdds);
    standing(chosen())?.win.forEach((win, seat) => fill(outputs[seat], percent(win)));
  }
  const rows = menus.map((menu, seat) => {
    const name = seat ? `Seat ${seat + 1}` : "Next to start";
    menu.ariaLabel = `${name}: tokens`;
    menu.onchange = () => attempt(menu, update);
    return [name, menu, outputs[seat]];
  });
  update();
  const everyScore = () =>
    table(
      ["Tokens", ...scores],
      scores.map((mine) => [mine, ...scores.map((theirs) => percent(oddsAt([mine, theirs])[0]))]),
    );
  return panel(
    h("h2", {}, "Odds of the match"),
    table(["Player", "Tokens", "Wins the match"], rows),
    menus.length === 2 &&
      folded(
        "Every score",
        note("For the next to start: their tokens down, the rival's across."),
        row(everyScore()),
      ),
    matchStandardError !== undefined &&
      note(
        `Sampled, with standard errors of at most ${(100 * matchStandardError).toFixed(1)} points.`,
      ),
  );
}

/** @param {pb.Solution} solution @param {Partial<pb.Game>} game */
function certificate({ certificate, engine }, { edition, ties }) {
  const heading = h("h2", {}, "How good is the solver?");
  if (!certificate) {
    const why =
      engine === "ENGINE_SAMPLED"
        ? "This game is too large to check exactly, so its play was learned from many sample rounds. It comes with no guarantee, and its figures are estimates."
        : "Some of this game's tables are missing, so it has no certificate as a whole.";
    return panel(heading, h("p", {}, why));
  }
  const { exploitabilityPp, lower = 0, upper = 1 } = certificate;
  /** Rounded so that a bound stays a bound. @param {number} share @param {(x: number) => number} round */
  const bound = (share, round) => `${(round(1e4 * share) / 100).toFixed(2)}%`;
  const counted =
    edition === "EDITION_BATMAN"
      ? "A win with a second token counts as one and a half rounds, and takes the extra half from the loser."
      : ties === "TIES_NOBODY" && "A round that nobody wins counts as half for each.";
  return panel(
    heading,
    h(
      "p",
      {},
      "Nobody can win more than ",
      h("strong", {}, bound(0.5 + exploitabilityPp / 100, Math.ceil)),
      " of rounds against it in the long run, taking turns to start, even knowing its whole strategy.",
    ),
    h(
      "p",
      {},
      `With perfect play the starter wins between ${bound(lower, Math.floor)} and ${bound(upper, Math.ceil)} of rounds.`,
    ),
    counted && h("p", {}, counted),
    note(
      "This is a proof, not an estimate: the best reply to the solver was worked out for every possible deal. It holds as long as moves are drawn at random from the solver's mix, as they are in any advice marked “Certified”.",
    ),
  );
}
