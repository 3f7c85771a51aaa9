"""Rules of thumb that a person can follow at the table. Which of them are true is not said here.

They are made from a game's steps and traits, so a new edition has its own. Many contradict each
other: `sheets` finds out which of each topic is the best, and which topics matter.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import permutations
from typing import Any, NamedTuple, TypeAlias

from loveletter.coach.advice.themes import exposure
from loveletter.coach.wording import one, the
from loveletter.engines.deductions import foreseen, is_out, tokens_in
from loveletter.rules import Answer, Card, Game, Move, Play, Return, Seat, View, steps
from loveletter.rules.facts import Discarded, Drew, Out, Saw, Swapped
from loveletter.rules.moves import UNNAMEABLE, without
from loveletter.rules.wording import a

LAST_TURN = "It is your last turn when fewer cards are left to draw than there are players in."


class Glance:
    """What a player can tell without thinking: no odds, and nothing read into a rival's moves."""

    def __init__(self, view: View) -> None:
        self.view, self.game = view, view.game
        self.is_last_turn = view.deck_size < len(view.board.survivors)

    @cached_property
    def seen(self) -> dict[Seat, Card]:
        """The rivals' cards that the player was shown, and that are sure to be there still."""
        cards = dict[Seat, Card | None](self.view.known_at_start)
        for turn in self.view.turns:
            if turn.returned or cards.get(turn.seat) == turn.play.card:
                cards[turn.seat] = None
            for fact in turn.facts:
                match fact:
                    case Saw(_, seat, card) if card:
                        cards[seat] = card
                    case Swapped(seat, other, gave, got):
                        cards[seat], cards[other] = got or cards.get(other), gave or cards.get(seat)
                    case Discarded(seat) | Drew(seat) | Out(seat):
                        cards[seat] = None
        return {seat: card for seat, card in cards.items() if card and seat != self.view.seat}

    @cached_property
    def shown(self) -> tuple[Card | None, tuple[Seat, ...]]:
        """The player's card that rivals know, and who they are."""
        found = exposure(self.view)
        return (found.card, found.rivals) if found else (None, ())

    def kept(self, move: Play | Return) -> Card:
        hand = self.view.hand
        return (
            hand[hand[0] == move.card] if isinstance(move, Play) else without(hand, *move.cards)[0]
        )

    def other(self, card: Card) -> int:
        """The value of the card that is held beside this one."""
        return self.game.value[self.view.hand[self.view.hand[0] == card]]

    def worth(self, card: Card) -> int:
        """At a showdown."""
        trait = self.game.trait[card]
        return trait.value if isinstance(trait, steps.Worth) else self.game.value[card]

    def unseen(self, play: Play) -> int:
        """The copies of what a guess names."""
        if play.guess:
            return self.view.unseen[self.game.index[play.guess]]
        copies = zip(self.game.value.values(), self.view.unseen, strict=True)
        return sum(count for value, count in copies if value == play.number)

    def has_discarded(self, card: Card) -> set[Seat]:
        """Among those who are still in."""
        return {seat for seat in self.view.board.survivors if card in self.view.discards[seat]}


_Score: TypeAlias = Callable[[Glance, Any], float | None]


class Maxim(NamedTuple):
    topic: str
    """A sheet has at most one maxim on each."""
    variant: str
    text: str
    cards: tuple[Card, ...]
    """Those that must be in hand."""
    score: _Score
    """It rules out each move that it scores lower than another, but none that it gives `None`."""
    is_essential: bool = False
    """Players ask about its topic, so a sheet covers that even if little hangs on it."""
    kinds: tuple[type[Move], ...] = (Play,)
    """Of the moves that it scores."""
    is_first: bool = False
    """Nothing may overrule it, even in a case too rare for the rounds to have shown."""

    def verdicts(self, glance: Glance) -> list[bool | None]:
        """Whether it rules out each legal move. It is empty if it rules out none."""
        hand, moves = glance.view.hand, glance.view.legal_moves
        if not {*self.cards} <= {*hand} or not isinstance(moves[0], self.kinds):
            return []
        scores = [self.score(glance, move) for move in moves]
        if len(given := set(scores) - {None}) < 2:
            return []
        best = max(score for score in given if score is not None)
        return [None if score is None else score < best for score in scores]


@cache
def maxims_of(game: Game) -> tuple[Maxim, ...]:
    found = [OTHERWISE, *_in_general(game)]
    for card in dict.fromkeys(game.all_cards):
        action, trait = game.action[card], game.trait[card]
        if isinstance(trait, steps.Fatal):
            found.append(_staying_in(card))
            continue
        found += _bonus(card) if isinstance(trait, steps.SoleBonus) else _timing(game, card)
        for kind, maxims in _BY_STEP.items():
            found += maxims(game, card) if action.has(kind) else ()
        found += _without_a_target(card) if action.aim else ()
        found += _answering(game, card) if action.asks_for_an_answer else ()
    playable = [
        c for c in dict.fromkeys(game.all_cards) if not isinstance(game.trait[c], steps.Fatal)
    ]
    return *found, *(_pair(game, *cards) for cards in permutations(playable, 2))


OTHERWISE = Maxim(
    "otherwise",
    "",
    "Otherwise play your lower card, and keep the higher.",
    (),
    lambda g, play: g.worth(g.kept(play)),
)
"""It ends every sheet, so that the rest are exceptions to it."""


def _playing(card: Card, wish: Callable[[Glance], bool | None]) -> _Score:
    """`wish` is whether to play the card or the other one, if there is anything to say."""
    return lambda g, play: None if (it := wish(g)) is None else (play.card == card) == it


def _aiming(card: Card, score: Callable[[Glance, Play], float]) -> _Score:
    return lambda g, play: score(g, play) if play.card == card and play.target is not None else None


# --- Whatever the cards.


def _in_general(game: Game) -> Iterator[Maxim]:
    text = "If you have seen a rival's card and can put them out with it, do."
    if game.pays_in_mid_round:
        text = (
            "If you have seen a rival's card, and that gives you a sure hit or knock-out, take it."
        )
    yield Maxim("sure hit", "", text, (), _is_sure_hit)
    text = "If a rival knows one of your cards, play that one"
    yield Maxim("shown card", "", f"{text}.", (), lambda g, play: play.card == g.shown[0])
    yield Maxim(
        "shown card",
        "nameable",
        f"{text}, unless it is {a(UNNAMEABLE)}.",
        (),
        lambda g, play: play.card == g.shown[0] and g.game.value[play.card] != UNNAMEABLE,
    )
    yield Maxim(
        "last turn",
        "",
        "On your last turn, keep the card that is higher at the showdown.",
        (),
        lambda g, play: g.is_last_turn * g.worth(g.kept(play)),
    )
    if game.edition.may_choose_protected:
        text = "Do not waste a card on a protected player while it has another target."
        yield Maxim("waste", "", text, (), lambda g, p: not g.view.board.wastes(p))


def _is_sure_hit(glance: Glance, play: Play) -> bool:
    view, target = glance.view, play.target
    if target not in glance.seen or play.second is not None:
        return False
    facts = foreseen(view, play, glance.seen[target])
    return is_out(facts, target) or tokens_in(facts, view.seat) > 0


def _staying_in(card: Card) -> Maxim:
    def is_safe(glance: Glance, move: Play | Answer) -> bool:
        if not isinstance(move, Play):
            return not move.discards
        redraws = move.target == glance.view.seat and glance.game.action[move.card].has(
            steps.Redraw
        )
        return move.card != card and not redraws

    text = f"Never play {the(card)}, or make yourself discard that card."
    return Maxim(f"{card}", "", text, (card,), is_safe, True, (Play, Answer), is_first=True)


def _timing(game: Game, card: Card) -> Iterator[Maxim]:
    wishes: dict[str, tuple[str, Callable[[Glance], bool | None]]] = {
        "play": (f"Play {the(card)} whenever you can.", lambda g: True),
        "play early": (
            f"Before your last turn, play {the(card)} whenever you can.",
            lambda g: None if g.is_last_turn else True,
        ),
        "hold": (f"Hold {the(card)} back: play your other card.", lambda g: False),
        "hold early": (
            f"Before your last turn, hold {the(card)} back: play your other card.",
            lambda g: None if g.is_last_turn else False,
        ),
    }
    if not game.action[card].has(steps.Compare):  # That has better maxims of its own.
        for variant, (text, wish) in wishes.items():
            yield Maxim(f"{card}", variant, text, (card,), _playing(card, wish))


def _without_a_target(card: Card) -> Iterator[Maxim]:
    def wishing(variant: str, deed: str) -> Maxim:
        score = _playing(card, lambda g: None if g.view.board.rivals else variant == "play")
        text = f"When every rival is protected, {deed} {the(card)}."
        return Maxim(f"{card} idle", variant, text, (card,), score)

    yield from (wishing("play", "get rid of"), wishing("hold", "keep"))


def _pair(game: Game, played: Card, kept: Card) -> Maxim:
    low, high = game.sorted((played, kept))
    text = f"With {one(low)} and {one(high)}, play {the(played)}."
    score = _playing(played, lambda g: True)
    return Maxim(f"{low} and {high}", f"{played}", text, (low, high), score)


# --- By what a card does.


def _guessing(game: Game, card: Card) -> Iterator[Maxim]:
    def named(glance: Glance, play: Play) -> float:
        """Its value, as less than one copy."""
        return (game.value[play.guess] if play.guess else play.number or 0) / 100

    def is_above_the_last(glance: Glance, play: Play) -> bool:
        pile = glance.view.discards[play.targets[0]]
        return not pile or named(glance, play) > game.value[pile[-1]] / 100

    start = f"With {one(card)}, name what has the most copies unseen"
    above = f"With {one(card)}, guess higher than the rival's last discard"
    above += ": name what has the most copies unseen"
    ranks: dict[str, tuple[str, Callable[[Glance, Play], float]]] = {
        "highest": (f"{start}, and the highest of those.", lambda g, p: g.unseen(p) + named(g, p)),
        "lowest": (f"{start}, and the lowest of those.", lambda g, p: g.unseen(p) - named(g, p)),
        "any": (f"{start}. Vary your choice among those.", lambda g, p: g.unseen(p)),
        "above": (
            f"{above}.",
            lambda g, p: g.unseen(p) * (1 + 9 * is_above_the_last(g, p)),
        ),
        "highest above": (
            f"{above}, and the highest of those.",
            lambda g, p: g.unseen(p) * (1 + 9 * is_above_the_last(g, p)) + named(g, p),
        ),
    }
    for variant, (text, rank) in ranks.items():
        yield Maxim(f"{card} naming", variant, text, (card,), _aiming(card, rank))
    yield from _targets(game, card)


def _targets(game: Game, card: Card) -> Iterator[Maxim]:
    whom: dict[str, tuple[str, Callable[[Glance, Play], float]]] = {
        "knows": ("who knows your card", lambda g, p: p.target in g.shown[1]),
        "unknown": ("whose card you have not seen", lambda g, p: p.target not in g.seen),
        "played": ("who has had a turn", lambda g, p: bool(g.view.discards[p.targets[0]])),
        "fresh": ("who has yet to play", lambda g, p: not g.view.discards[p.targets[0]]),
    }
    for variant, (words, suits) in whom.items() if game.players > 2 else ():
        text = f"Aim {one(card)} at a rival {words}."
        yield Maxim(f"{card} target", variant, text, (card,), _aiming(card, suits))


def _comparing(game: Game, card: Card) -> Iterator[Maxim]:
    sign = -1 if steps.Compare(higher_is_out=True) in game.action[card].steps else 1
    strong, weak = ("higher", "lower")[::sign]

    def from_value(value: int) -> Maxim:
        text = f"Play {the(card)} if your other card is {a(value)} or {strong}."
        wish = _playing(card, lambda g: sign * g.other(card) >= sign * value or None)
        return Maxim(f"{card}", f"from {value}", text, (card,), wish)

    def to_value(value: int) -> Maxim:
        text = f"Hold {the(card)} back if your other card is {a(value)} or {weak}."
        wish = _playing(card, lambda g: False if sign * g.other(card) <= sign * value else None)
        return Maxim(f"{card}", f"to {value}", text, (card,), wish)

    def only_from(value: int) -> Maxim:
        text = f"{from_value(value).text} If not, play the other card."
        wish = _playing(card, lambda g: sign * g.other(card) >= sign * value)
        return Maxim(f"{card}", f"only from {value}", text, (card,), wish)

    # They are one topic, so that a sheet never gives two bounds that overlap.
    for bounded in (from_value, to_value, only_from):
        yield from map(bounded, sorted(set(game.value.values()))[1:-1])

    def is_not_lost(glance: Glance, play: Play) -> bool:
        if play.card != card or play.target not in glance.seen:
            return True
        return sign * game.value[glance.seen[play.target]] <= sign * glance.other(card)

    text = f"Never aim {the(card)} at a card that you know beats yours."
    yield Maxim(f"{card} loses", "", text, (card,), is_not_lost)
    yield from _targets(game, card)


def _redrawing(game: Game, card: Card) -> Iterator[Maxim]:
    def on_self_to(value: int) -> Maxim:
        low = f"your other card is {a(value)} or lower"
        text = f"Aim {the(card)} at yourself if {low}, or else at a rival."
        score = _aiming(card, lambda g, p: (p.target == g.view.seat) == (g.other(card) <= value))
        return Maxim(f"{card} target", f"self to {value}", text, (card,), score)

    if (game.action[card].aim or steps.Aim()).includes_me:
        at_rival = _aiming(card, lambda g, play: play.target != g.view.seat)
        text = f"Aim {the(card)} at a rival, not at yourself."
        yield Maxim(f"{card} target", "rival", text, (card,), at_rival)
        yield from map(on_self_to, range(1, 5))


def _swapping(game: Game, card: Card) -> Iterator[Maxim]:
    def oneself_to(value: int) -> Maxim:
        low = f"it is {a(value)} or lower"
        text = f"With {one(card)}, trade your own card if {low}, or else two rivals'."
        score = _aiming(card, lambda g, p: (g.view.seat in p.targets) == (g.other(card) <= value))
        return Maxim(f"{card} target", f"self to {value}", text, (card,), score)

    if 2 in (game.action[card].aim or steps.Aim()).sizes:
        yield from map(oneself_to, range(1, 7))


def _looking(game: Game, card: Card) -> Iterator[Maxim]:
    if not game.action[card].has(steps.Swap):
        text = f"With {one(card)}, look at as many cards as you can that you have not seen."
        score = _aiming(card, lambda g, play: len(set(play.targets) - set(g.seen)))
        yield Maxim(f"{card} target", "", text, (card,), score)


def _returning(game: Game, card: Card) -> Iterator[Maxim]:
    def on_returns(topic: str, variant: str, text: str, score: _Score) -> Maxim:
        return Maxim(f"{card} {topic}", variant, text, (), score, True, (Return,))

    def keeping(variant: str, text: str, bonus: dict[Card, int]) -> Maxim:
        def score(glance: Glance, move: Return) -> float:
            kept = glance.kept(move)
            return glance.worth(kept) + (not glance.is_last_turn) * bonus.get(kept, 0)

        return on_returns(
            "keep", variant, f"After {one(card)}, keep the highest card{text}.", score
        )

    yield keeping("highest", "", {})
    for other in dict.fromkeys(game.all_cards):
        yield keeping(f"{other}", f", but before your last turn prefer {one(other)}", {other: 99})
        yield keeping(f"not {other}", f", but before your last turn not {the(other)}", {other: -99})

    def is_falling(move: Return) -> bool:
        return game.value[move.cards[0]] >= game.value[move.cards[-1]]

    def is_rising(move: Return) -> bool:
        return game.value[move.cards[0]] <= game.value[move.cards[-1]]

    def comes_back(glance: Glance, move: Return) -> bool:
        draws_first = (glance.view.deck_size + 1) % len(glance.view.board.survivors) == 0
        return is_falling(move) if draws_first else is_rising(move)

    start = f"Of the two cards that {one(card)} returns, put the"
    yield on_returns(
        "order", "high", f"{start} higher at the very bottom.", lambda g, m: is_rising(m)
    )
    yield on_returns(
        "order", "low", f"{start} lower at the very bottom.", lambda g, m: is_falling(m)
    )
    text = f"{start} higher where you would draw it yourself, or else at the very bottom."
    yield on_returns("order", "own", text, comes_back)


def _bonus(card: Card) -> Iterator[Maxim]:
    def when(topic: str, words: str, holds: Callable[[set[Seat], Seat], bool]) -> Iterator[Maxim]:
        def wishing(variant: str, deed: str, wish: Callable[[Glance], bool]) -> Maxim:
            def where_it_holds(glance: Glance) -> bool | None:
                return wish(glance) if holds(glance.has_discarded(card), glance.view.seat) else None

            score = _playing(card, where_it_holds)
            return Maxim(f"{card} {topic}", variant, f"{words}, {deed}.", (card,), score, True)

        yield wishing("play", f"play your {card} at once", lambda g: True)
        yield wishing("late", f"keep your {card} for your last turn", lambda g: g.is_last_turn)
        yield wishing("hold", f"keep your {card}, and play the other card", lambda g: False)

    yield from when("first", f"If nobody still in has discarded {one(card)}", lambda by, me: not by)
    words = f"To cancel the token of a rival who has discarded {one(card)}"
    contest = when("contest", words, lambda by, me: bool(by) and me not in by)
    leave = f"Do not contest a rival's discarded {card}: play your other card."
    yield from (it._replace(text=leave) if it.variant == "hold" else it for it in contest)


def _answering(game: Game, card: Card) -> Iterator[Maxim]:
    def keeping_from(value: int) -> Maxim:
        def score(glance: Glance, move: Answer) -> bool:
            return move.discards == (game.value[glance.view.hand[0]] < value)

        text = f"When {one(card)} names your card, draw another unless it is {a(value)} or higher."
        return Maxim(f"{card} answer", f"from {value}", text, (), score, kinds=(Answer,))

    return map(keeping_from, range(2, 9))


_BY_STEP: dict[type[steps.Step], Callable[[Game, Card], Iterator[Maxim]]] = {
    steps.Guess: _guessing,
    steps.Compare: _comparing,
    steps.Redraw: _redrawing,
    steps.Swap: _swapping,
    steps.Look: _looking,
    steps.Exchange: _returning,
}
