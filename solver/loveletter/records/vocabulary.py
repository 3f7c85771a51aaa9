"""The lists of words that `grammar.py` names: all of a record's English but cards and names."""

from collections.abc import Collection
from enum import Enum, auto

from loveletter.records.words import ARROW, FILLERS
from loveletter.rules import Card


def _terms(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


OUT = _terms("out, eliminated, dies, died, dead, busts, bust, busted")


class Verb(Enum):
    """What a clause says. The first few have no words of their own."""

    WINS_COMPARISON = auto()
    WINS_MATCH = auto()
    WINS_TOKEN = auto()
    """The round's, unless a card has paid one."""
    NOBODY_WINS = auto()
    TURNS_UP = auto()
    """`It is a King`, of the card that the last play looked at or took."""
    TURNS_OUT = auto()
    """An outcome on its own, which belongs to the last card played."""
    UNSAID = auto()
    """A name and a card, with nothing between them."""

    WAS_DEALT = "dealt, starts with, start with, started with, began with"
    HOLDS = "holds, hold, held, holding, has, have, had"
    DRAWS = (
        "draws, draw, drew, drawn, drawing, picks, pick, picked, picks up, pick up, picked up, "
        "redraws, redraw, redrew, pulls, pull, pulled"
    )
    PLAYS = (
        "plays, play, played, playing, uses, use, used, puts down, put down, lays down, lay down, "
        "laid down"
    )
    GUESSES = "guesses, guess, guessed"
    SHOWS = "shows, show, showed, shown, showing, reveals, reveal, revealed, revealing"
    SEES = "sees, see, saw, seen, seeing"
    GETS = "gets, get, got, gotten, getting, receives, receive, received, receiving"
    GIVES = "gives, give, gave, given, giving"
    DISCARDS = "discards, discard, discarded, discarding"
    IS_OUT = (
        f"{', '.join(OUT)}, drops out, drop out, dropped out, "
        "is assassinated, am assassinated, was assassinated"
    )
    PUTS_OUT = "eliminates, eliminate, eliminating, knocks, knock, knocked, knocking"
    IS_PROTECTED = "protected, safe, immune"
    EARNS = "earns, earn, earned, gains, gain, gained, scores, score, scored"
    LOSES = "loses, lose, lost"
    RETURNS = "returns, return, returned, returning, puts back, put back, putting back"
    KEEPS = "keeps, keep, kept, keeping"
    WINS = "wins, win, won, takes the round, take the round, took the round"


class Outcome(Enum):
    """How a play turned out."""

    HIT = "hit, hits, correct, correctly, right, yes, yep, got it, bingo"
    MISS = "miss, misses, missed, wrong, wrongly, incorrect, no, nope, no luck"
    TIE = "tie, ties, tied, a tie, we tie, we tied, they tie, they tied"
    NOTHING = (
        "no effect, to no effect, with no effect, nothing happens, nothing happened, "
        "does nothing, did nothing, nobody is out, nobody out, no one is out"
    )
    NO_TARGET = "no target, with no target, on nobody, on no one, on no-one"


_OWN_WORDS = {it: _terms(it.value) for it in (*Verb, *Outcome) if isinstance(it.value, str)}

# Verbs.

VERBS = {term: verb for verb in Verb for term in _OWN_WORDS.get(verb, ())}
CARD_VERBS = {
    card.casefold() + ending: card
    for card in Card
    for ending in ("es" if card.endswith("s") else "s", "d" if card.endswith("e") else "ed", "'d")
} | {"spies": Card.SPY, "spied": Card.SPY}
BE = _terms("is, am, are, was")
BEING = BE | _terms("were, be, been, 's, gets, get, got")
AUXILIARIES = BEING | _terms(
    "has, have, had, will, then, goes, go, went, knocked, now, also, just, still, both, "
    "has to, have to, had to, must, forced to, "
    "decides to, decide to, decided to, chooses to, choose to, chose to, "
    "goes first and, go first and, went first and"
)
ANY_VERB = AUXILIARIES.union(VERBS, CARD_VERBS)
FORCING = _terms("makes, make, made, making, forces, forced, forcing")

# What follows a card that is played.

OUTCOMES = {term: outcome for outcome in Outcome for term in _OWN_WORDS[outcome]}
AROUND_A_RESULT = _terms(
    "a, the, my, your, his, her, their, that, it, 's, am, is, are, was, were, got, "
    "guess, guesses, guessed"
)
"""All else that a line such as `my guess was right` may have, besides a name."""
RESULTS = OUTCOMES | {"rightly": Outcome.HIT, "incorrectly": Outcome.MISS}
LOOKING = _terms(
    "looks at, look at, looked at, looking at, peeks at, peek at, peeked at, peeking at"
)
TRADING_WITH = _terms(
    "swaps with, swap with, swapped with, swapping with, trades with, trade with, traded with, "
    "trading with"
)
ON = (
    _terms(f"on, against, at, vs, targeting, targets, targeted, {ARROW}")
    | _terms("compares with, compare with, compared with, swaps, swap, swapped, swapping, between")
    | _terms("marks, mark, marked, marking, backs, back, backed, backing")
    | _terms("bets on, bet on, betting on")
    | LOOKING
    | TRADING_WITH
)
PICKING = _terms("picks, pick, picked, picking, chooses, choose, chose, choosing")
"""Like `ON`, but only where a player follows."""
ALSO_ON = _terms("and, &, +, with, and on")
"""Between two targets."""
NAMING = _terms(
    "naming, names, named, name, guessing, guesses, guessed, guess, calling, calls, called, for, "
    "says, said, saying, asks, asked"
)
_COUNTING = "zero, one, two, three, four, five, six, seven, eight, nine, ten"
NUMBERS = {word: number for number, word in enumerate(_COUNTING.split(", "))}
FORGOTTEN = _terms("?, something")

# Players.

SOMEONE = _terms("?, someone, somebody, one of them")
SELF = _terms("self, myself, yourself, himself, herself, themselves, themself")
THIRD_PERSON = _terms("he, she, they, him, her, them")
POSSESSIVES = {"my": "i", "your": "you", "his": "he", "her": "she", "their": "they"}

# Between clauses, and around them.

AND = _terms("and, &")
CONJUNCTIONS = AND | _terms("but, then, so")
JOINERS = CONJUNCTIONS | _terms(f"-, –, —, {ARROW}")
OPENERS = JOINERS | _terms("now, next, first, finally, ok, ugh, lol, haha, sadly")
ASIDES = _terms(
    "again, too, lol, haha, ugh, sadly, of the round, of this round, of the game, this round, "
    "for the round, to the bottom, on the bottom, at the bottom, of the deck, under the deck"
)
"""Words that add nothing to what a sentence has said."""
LINKS = JOINERS | ASIDES
BETWEEN_CLAUSES = LINKS | FILLERS
KNOWING = _terms("i know, i know that")
IT_IS = _terms("it is, it 's, it was")
NOBODY_WINS = _terms("nobody wins, nobody won, no one wins, no one won, nobody scores, no winner")

# Things.

UNSEEN_CARD = _terms("a card, a new card, a new one, two cards, 2 cards")
A_HAND = _terms("it, card, cards, hand, hands")
HAND = A_HAND | _terms("the card, my card, his card, her card, their card, your card")
TOKEN = _terms("a token, one token, 1 token, token, a point, another token")
PRIZES = _terms("the, this, round, game, hand, showdown, it")

LISTS: dict[str, Collection[str]] = {name: it for name, it in globals().items() if name.isupper()}
LISTS |= {meaning.name: words for meaning, words in _OWN_WORDS.items()}
