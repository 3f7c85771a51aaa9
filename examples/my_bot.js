// The bot of my_bot.py as a program: it keeps its higher card, and its Guard names the likeliest.
//
//   loveletter arena "cmd:node examples/my_bot.js" counting counting
//   loveletter exploitability --policy "position:node examples/my_bot.js" --face-up Guard,Priest,Baron

const CARDS = {
  EDITION_CLASSIC: "Guard Priest Baron Handmaid Prince King Countess Princess".split(" "),
  EDITION_2019: "Spy Guard Priest Baron Handmaid Prince Chancellor King Countess Princess".split(" "),
};

/** The copies of each card that a rival might hold, counting those in our own hand too. */
function copiesLeft({ position, view }) {
  const copies = {};
  if (position) {
    for (const card of position.theirs) copies[card] = position.unseen[card];
    return copies;
  }
  const seen = [...view.faceUp];
  for (const event of view.events) seen.push(event.plays?.card ?? event.discards ?? event.isOut?.card);
  CARDS[view.game.edition].forEach((card, place) => {
    const gone = seen.filter((name) => name === `CARD_${card.toUpperCase()}`).length;
    copies[card] = view.game.deck[place] - gone;
  });
  return copies;
}

function choose(question) {
  const { legal, hand, player = "me" } = question;
  const card = legal[0].split(" ")[0]; // the lower card, unless the Countess is forced
  const moves = legal.filter((move) => move.split(" ")[0] === card);
  if (!moves[0].includes(" naming ")) {
    return moves.find((move) => !move.endsWith(` on ${player}`)) ?? moves[0];
  }
  const copies = copiesLeft(question);
  for (const held of hand) if (copies[held]) copies[held] -= 1;
  const odds = (move) => copies[move.slice(move.lastIndexOf(" ") + 1)] ?? 0;
  return moves.reduce((best, move) => (odds(move) > odds(best) ? move : best));
}

// Questions may come many at once. Answering all that have come in one write is much quicker.
let partial = "";
process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (partial + text).split("\n");
  partial = lines.pop();
  const answers = lines.map((line) => JSON.stringify({ move: choose(JSON.parse(line)) }) + "\n");
  process.stdout.write(answers.join(""));
});
