// Hosts a whole match between bots over gRPC. It knows no rule and writes no game text: it only
// shuffles, deals and passes moves on. Start the server, and then in this folder:
//
//   npm install && npm run generate
//   node match.js --edition 2019 table counting casual

import { parseArgs } from "node:util";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { CoachService } from "./gen/loveletter/v1/coach_pb.js";
import { EditionSchema, PolicySchema, SolverService } from "./gen/loveletter/v1/solver_pb.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    address: { type: "string", default: "127.0.0.1:50051" },
    edition: { type: "string", default: "classic" },
  },
});
const transport = createGrpcTransport({ baseUrl: `http://${options.address}` });
const solver = createClient(SolverService, transport);
const coach = createClient(CoachService, transport);

/** The number of a name such as `table`, in one of the contract's enums. */
function numberOf(schema, name) {
  const found = schema.values.find((value) => value.name.endsWith(`_${name.toUpperCase()}`));
  if (!found) throw new Error(`there is no ${schema.name.toLowerCase()} ${name}`);
  return found.number;
}

/** The top card is the last, and the first is the one that lies face down. */
function shuffled(cards) {
  const deck = [];
  for (const card of cards) deck.splice(Math.floor(Math.random() * (deck.length + 1)), 0, card);
  return deck;
}

/** Plays one round, and gives the server's last description of it. */
async function playRound(game, cards, bots, tokens, starter) {
  const deck = shuffled(cards);
  const faceUp = Array.from({ length: game.faceUpCount }, () => deck.pop());
  const events = bots.map((_, seat) => ({ seat, kind: { case: "holds", value: deck.pop() } }));
  const history = { case: "view", value: { game, faceUp, tokens, starter, events } };
  for (let told = 0; ; ) {
    const now = await solver.describeRound({ history });
    // A chat bot would also send each person what is new in their own `players[seat].story`.
    for (const sentence of now.story.slice(told)) console.log(sentence);
    told = now.story.length;
    if (now.hasResult) return now;
    if (now.draw) {
      const drawn = Array.from({ length: now.draw.count }, () => deck.pop());
      events.push({ seat: now.draw.seat, kind: { case: "draws", value: { cards: drawn } } });
    } else {
      const seat = now.toMove;
      const player = now.players[seat].name; // The bot is shown only what this player knows.
      const { move } = await solver.chooseMove({ history, player, policy: bots[seat] });
      events.push({ seat, kind: move.kind });
      if (move.kind.case === "returns") deck.splice(1, 0, ...move.kind.value.cards.toReversed());
    }
  }
}

async function playMatch(edition, names) {
  const bots = names.map((name) => numberOf(PolicySchema, name));
  const asked = { edition: numberOf(EditionSchema, edition), players: bots.length };
  const { game } = (await solver.getSolution({ game: asked })).solution; // with nothing left out
  const rules = await coach.getRules({ game });
  const cards = rules.cards.flatMap(({ card, copies }) => Array(copies).fill(card));
  let [tokens, starter] = [[], 0];
  for (let round = 1; ; round++) {
    console.log(`\nRound ${round}`);
    const end = await playRound(game, cards, bots, tokens, starter);
    if (end.matchWinners.length) return;
    tokens = end.players.map((player) => player.tokens);
    starter = end.winners[0] ?? starter;
  }
}

try {
  await playMatch(options.edition, positionals.length ? positionals : ["table", "counting"]);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
