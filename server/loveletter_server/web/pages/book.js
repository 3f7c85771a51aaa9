// Opening hands, the odds of a match, and the certificate.

import { attempt, button } from "../actions.js";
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
import { chip, faceUpPicker } from "../parts/cards.js";
import { follower } from "../parts/follower.js";
import {
  cardsInPlay,
  chosenGame,
  gameSelect,
  houseRules,
  ruleOf,
  rules,
  useRules,
} from "../parts/games.js";
import { basis, options, optionsControl } from "../parts/options.js";
import { nameOf, percent, plusMinus } from "../words.js";

/** @param {HTMLElement} page */
export async function book(page) {
  const picker = h("div"),
    contents = h("div");

  async function chooseGame() {
    const game = chosenGame(),
      count = given(game.faceUpCount);
    await useRules(game);
    const first = cardsInPlay()
      .slice(0, count)
      .map(({ card }) => card);
    /** @param {pb.Card[]} cards */
    const turnTo = (cards) =>
      cards.length === count ? show(contents, game, cards) : fill(contents);
    fill(picker, count > 0 && faceUpPicker(count, turnTo, first));
    fill(contents, note("Working out the book…"));
    await turnTo(first);
  }

  const menu = gameSelect(() => attempt(menu, chooseGame));
  fill(
    page,
    h("h1", {}, "Opening book"),
    panel(columns([field("Game", menu), houseRules(() => attempt(menu, chooseGame))], picker)),
    contents,
  );
  await chooseGame();
}

/** @param {HTMLElement} element @param {pb.Game} game @param {pb.Card[]} faceUp */
async function show(element, game, faceUp) {
  const found = await call("CoachService/GetBook", { game, faceUp, ...options() });
  const { solution } = await call("SolverService/GetSolution", { game });
  const line = h("div");
  const refresh = async () => {
    await show(element, game, faceUp);
    lead(element);
  };

  /** @param {pb.GetBookResponse_Opening} opening */
  async function follow({ hand, recordText }) {
    const steps = h("div");
    await follower(
      steps,
      await call("CoachService/FollowGame", { recordText }),
      Date.now().toString(16),
    );
    const back = button("Back to the grid", refresh);
    overview.hidden = true;
    const title = h("h2", {}, `Starting with ${hand.map(nameOf).join(" and ")}`);
    lead(fill(line, titleRow(title, back), steps));
  }

  const shares = found.seats.map(percent).join(", ");
  const errors = found.openings.map(({ standardError = 0 }) => 100 * standardError);
  const overview = columns(
    panel(
      h("h2", {}, "The first move"),
      note(
        "Find your higher card at the side and your lower card below. Their square has the colour and number of the card to play, and your chance of the round. Tap it to follow the hand move by move.",
      ),
      grid(found.openings, follow),
      h(
        "p",
        {},
        cardsInPlay().map(({ card }) => chip(card)),
      ),
      note(
        `From the starter on, the seats win ${shares} of these rounds if all play like the solver.`,
      ),
      errors.some(Boolean) &&
        note(`Sampled, with standard errors of up to ${Math.max(...errors).toFixed(1)} points.`),
      basis(found),
      optionsControl(refresh),
    ),
    [found.matchOdds.length > 0 && matchOdds(found), certificate(given(solution))],
  );
  fill(element, overview, line);
}

/** @param {pb.GetBookResponse_Opening[]} openings @param {(opening: pb.GetBookResponse_Opening) => unknown} follow */
function grid(openings, follow) {
  /** @param {number} place in the hand */
  const axis = (place) =>
    rules().cards.filter(({ card }) => openings.some(({ hand }) => hand[place] === card));
  /** @param {pb.GetRulesResponse_CardRule} rule @param {string} scope */
  const heading = ({ card, name, value }, scope) =>
    h("th", { scope, "data-card": card, "aria-label": name }, String(value));
  const rows = axis(1).map((high) => {
    const cells = axis(0).map((low) => {
      const opening = openings.find(({ hand }) => hand[0] === low.card && hand[1] === high.card);
      return opening ? square(opening, follow) : h("td");
    });
    return h("tr", {}, heading(high, "row"), cells);
  });
  const foot = h(
    "tr",
    {},
    h("td"),
    axis(0).map((rule) => heading(rule, "col")),
  );
  return h("table", { class: "grid" }, h("tbody", {}, rows), h("tfoot", {}, foot));
}

/** @param {pb.GetBookResponse_Opening} opening @param {(opening: pb.GetBookResponse_Opening) => unknown} follow */
function square(opening, follow) {
  /** @param {pb.Card} card */
  const shareOf = (card) =>
    opening.moves.reduce(
      (sum, { move, probability }) => sum + (move?.plays?.card === card ? probability : 0),
      0,
    );
  const [most, least] = opening.hand.toSorted((a, b) => shareOf(b) - shareOf(a));
  const error = opening.standardError === undefined ? "" : plusMinus(100 * opening.standardError);
  const label = `${opening.hand.map(nameOf).join(" and ")}: play ${nameOf(most)} ${percent(shareOf(most))} of the time, to win ${percent(opening.win)}${error}`;
  const content = [h("b", {}, String(ruleOf(most).value)), percent(opening.win)];
  const control = button(content, () => follow(opening), {
    "aria-label": label,
    title: label,
    "data-card": most,
  });
  control.style.setProperty("--share", `${100 * shareOf(most)}%`);
  return h("td", { "data-card": least }, control);
}

/** @param {pb.GetBookResponse} found */
function matchOdds({ matchOdds, matchStandardError }) {
  const scores = Array.from({ length: rules().tokensToWin }, (_, tokens) => String(tokens));
  /** @param {string[]} score */
  const oddsAt = (score) =>
    given(matchOdds.find(({ tokens }) => tokens.join() === score.join())).win;
  const menus = matchOdds[0].tokens.map(() => select(scores.map((tokens) => [tokens, tokens])));
  const outputs = menus.map(() => h("output"));
  const update = () =>
    oddsAt(menus.map(({ value }) => value)).forEach((win, seat) =>
      fill(outputs[seat], percent(win)),
    );
  const rows = menus.map((menu, seat) => {
    const name = seat ? `Seat ${seat + 1}` : "Next to start";
    menu.ariaLabel = `${name}: tokens`;
    menu.onchange = update;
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

/** @param {pb.Solution} solution */
function certificate({ certificate, engine }) {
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
    note(
      "This is a proof, not an estimate: the best reply to the solver was worked out for every possible deal. It holds as long as moves are drawn at random from the solver's mix, as they are in any advice marked “Certified”.",
    ),
  );
}
