"""The English of a record's sentences, other than cards and names."""

from enum import Enum, auto
from typing import TypeVar

from loveletter.records.words import ARROW
from loveletter.rules import Card

Meaning = TypeVar("Meaning")


class Verb(Enum):
    WAS_DEALT = auto()
    HOLDS = auto()
    DRAWS = auto()
    PLAYS = auto()
    GUESSES = auto()
    SHOWS = auto()
    SEES = auto()
    GETS = auto()
    GIVES = auto()
    DISCARDS = auto()
    IS_OUT = auto()
    PUTS_OUT = auto()
    IS_PROTECTED = auto()
    LOSES = auto()
    RETURNS = auto()
    KEEPS = auto()
    WINS = auto()
    WINS_COMPARISON = auto()
    WINS_MATCH = auto()
    WINS_TOKEN = auto()
    """The round's, unless a card has paid one."""
    EARNS = auto()
    NOBODY_WINS = auto()
    TURNS_UP = auto()
    """`It is a King`, of the card that the last play looked at or took."""
    UNSAID = auto()
    """A name and a card, with nothing between them."""
    TURNS_OUT = auto()
    """An outcome on its own, which belongs to the last card played."""


class Outcome(Enum):
    HIT = auto()
    MISS = auto()
    TIE = auto()
    NOTHING = auto()
    NO_TARGET = auto()


def _terms(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


def _meanings(table: dict[Meaning, str]) -> dict[str, Meaning]:
    return {term: meaning for meaning, terms in table.items() for term in terms.split(", ")}


_GUESSING = "naming, names, named, name, guessing, guesses, guessed, guess, calling, calls, called"
VERBS = _meanings(
    {
        Verb.WAS_DEALT: "dealt, starts with, start with, started with, began with",
        Verb.HOLDS: "holds, hold, held, holding, has, have, had",
        Verb.DRAWS: "draws, draw, drew, drawn, drawing, picks, pick, picked, picks up, pick up, "
        "picked up, redraws, redraw, redrew, pulls, pull, pulled",
        Verb.PLAYS: "plays, play, played, playing, uses, use, used, puts down, put down, "
        "lays down, lay down, laid down",
        Verb.GUESSES: "guesses, guess, guessed",
        Verb.SHOWS: "shows, show, showed, shown, showing, reveals, reveal, revealed, revealing",
        Verb.SEES: "sees, see, saw, seen, seeing",
        Verb.GETS: "gets, get, got, gotten, getting, receives, receive, received, receiving",
        Verb.GIVES: "gives, give, gave, given, giving",
        Verb.DISCARDS: "discards, discard, discarded, discarding",
        Verb.IS_OUT: "out, eliminated, drops out, drop out, dropped out, dies, died, dead, "
        "busts, bust, busted, is assassinated, am assassinated, was assassinated",
        Verb.PUTS_OUT: "eliminates, eliminate, eliminating, knocks, knock, knocked, knocking",
        Verb.IS_PROTECTED: "protected, safe, immune",
        Verb.EARNS: "earns, earn, earned, gains, gain, gained, scores, score, scored",
        Verb.LOSES: "loses, lose, lost",
        Verb.RETURNS: "returns, return, returned, returning, puts back, put back, putting back",
        Verb.KEEPS: "keeps, keep, kept, keeping",
        Verb.WINS: "wins, win, won, takes the round, take the round, took the round",
    }
)
CARD_VERBS = {
    card.casefold() + ending: card
    for card in Card
    for ending in ("es" if card.endswith("s") else "s", "d" if card.endswith("e") else "ed", "'d")
} | {"spies": Card.SPY, "spied": Card.SPY}
BEING = _terms("is, am, are, was, were, be, been, 's, gets, get, got")
AUXILIARIES = BEING | _terms(
    "has, have, had, will, then, goes, go, went, knocked, now, also, just, still, both, "
    "has to, have to, had to, must, forced to, "
    "decides to, decide to, decided to, chooses to, choose to, chose to, "
    "goes first and, go first and, went first and"
)
OUTCOMES = _meanings(
    {
        Outcome.HIT: "hit, hits, correct, correctly, right, yes, yep, got it, bingo",
        Outcome.MISS: "miss, misses, missed, wrong, wrongly, incorrect, no, nope, no luck",
        Outcome.TIE: "tie, ties, tied, a tie, we tie, we tied, they tie, they tied",
        Outcome.NOTHING: "no effect, to no effect, with no effect, nothing happens, "
        "nothing happened, does nothing, did nothing, nobody is out, nobody out, no one is out",
        Outcome.NO_TARGET: "no target, with no target, on nobody, on no one, on no-one",
    }
)
AROUND_A_RESULT = _terms(
    "a, the, my, your, his, her, their, that, it, 's, am, is, are, was, were, got, "
    "guess, guesses, guessed"
)
"""All else that a line such as `my guess was right` may have, besides a name."""
RESULTS = OUTCOMES | _meanings({Outcome.HIT: "rightly", Outcome.MISS: "incorrectly"})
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
NAMING = _terms(f"{_GUESSING}, for, says, said, saying, asks, asked")
NUMBERS = {
    word: number
    for number, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    )
}
FORGOTTEN = _terms("?, something")
SOMEONE = _terms("?, someone, somebody, one of them")
SELF = _terms("self, myself, yourself, himself, herself, themselves, themself")
THIRD_PERSON = _terms("he, she, they, him, her, them")
POSSESSIVES = {"my": "i", "your": "you", "his": "he", "her": "she", "their": "they"}
CONJUNCTIONS = _terms("and, &, but, then, so")
JOINERS = CONJUNCTIONS | _terms(f"-, –, —, {ARROW}")
OPENERS = JOINERS | _terms("now, next, first, finally, ok, ugh, lol, haha, sadly")
ASIDES = _terms(
    "again, too, lol, haha, ugh, sadly, of the round, of this round, of the game, this round, "
    "for the round, to the bottom, on the bottom, at the bottom, of the deck, under the deck"
)
"""Words that add nothing to what a sentence has said."""
LINKS = JOINERS | ASIDES
UNSEEN_CARD = _terms("a card, a new card, a new one, two cards, 2 cards")
HAND = _terms(
    "it, card, cards, hand, hands, the card, my card, his card, her card, their card, your card"
)
KNOWING = _terms("i know, i know that")
IT_IS = _terms("it is, it 's, it was")
NOBODY_WINS = _terms("nobody wins, nobody won, no one wins, no one won, nobody scores, no winner")
TOKEN = _terms("a token, one token, 1 token, token, a point, another token")
PRIZES = _terms("the, this, round, game, hand, showdown, it")
