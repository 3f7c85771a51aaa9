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
  // In other editions it counts nothing, and so makes the first guess that is legal.
  CARDS[view.game.edition]?.forEach((card, place) => {
    const gone = seen.filter((name) => name === `CARD_${card.toUpperCase()}`).length;
    copies[card] = view.game.deck[place] - gone;
  });
  return copies;
}

function choose(question) {
  const { legal, hand, player = "me" } = question;
  const first = legal[0]; // of the lower card, unless the Countess is forced
  if (first === `Prince on ${player}` && legal[1]?.startsWith("Prince on")) return legal[1];
  if (!first.includes(" naming ")) return first;

  const copies = copiesLeft(question);
  for (const held of hand) if (copies[held]) copies[held] -= 1;
  const odds = (move) => copies[move.slice(move.lastIndexOf(" ") + 1)] ?? 0;
  const guesses = legal.filter((move) => move.startsWith(first.slice(0, first.indexOf(" on ") + 4)));
  return guesses.reduce((best, move) => (odds(move) > odds(best) ? move : best));
}

// Questions may come many at once. Answering all that have come in one write is much quicker.
let partial = "";
process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (partial + text).split("\n");
  partial = lines.pop();
  let answers = "";
  try {
    for (const line of lines) answers += JSON.stringify({ move: choose(JSON.parse(line)) }) + "\n";
  } finally {
    process.stdout.write(answers); // so that a crash is blamed on the right question
  }
});
