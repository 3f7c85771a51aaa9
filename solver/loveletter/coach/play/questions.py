"""A step of a game as a few taps, each among the answers that are possible."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, permutations, product
from typing import NamedTuple, TypeAlias

from loveletter.coach.wording import the
from loveletter.rules import (
    Answer,
    Card,
    ChoiceKind,
    Discards,
    Draws,
    Event,
    Game,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Move,
    Play,
    Plays,
    Return,
    Returns,
    RoundLog,
    Seat,
    Shows,
    View,
)
from loveletter.rules.moves import DISCARD
from loveletter.rules.steps import Guess, Naming
from loveletter.rules.told.next_events import next_steps, rivals_cards
from loveletter.rules.wording import YOU

_OUTCOME = "What happened?"


class Choice(NamedTuple):
    label: str
    card: Card | None = None
    group: str = ""
    move: Move | None = None
    """The viewer's own, on the choice that settles it."""
    next: "Question | None" = None
    events: tuple[Event, ...] = ()
    """On a last choice: all that the answers have told."""
    seat: Seat | None = None
    """The player that it stands for, if any."""


class Question(NamedTuple):
    text: str
    choices: tuple[Choice, ...]


class _Tap(NamedTuple):
    question: str
    choice: Choice


_Taps: TypeAlias = list[_Tap]
_Step: TypeAlias = tuple[Event, ...]


def move_question(view: View, among: Iterable[Move] | None = None) -> Question | None:
    """Asks for one of the view's legal moves, or of those that are still in question."""
    asker = _Asker(view.game, view.names, view.seat, view.hand)
    moves = view.legal_moves if among is None else among
    return _tree(taps for move in moves for taps in asker.move(view.seat, move))


def card_question(log: RoundLog, seat: Seat) -> Question | None:
    """Only the first tap of a rival's turn, which is far quicker to find than all that can follow.

    `step_question` goes on from the card that is chosen.
    """
    if not (cards := rivals_cards(log, seat)) or log.to_move is None:
        return None
    asked = _Asker(log.game, log.names, seat, ()).opening(log.to_move)
    return Question(asked, tuple(Choice(card, card) for card in cards))


def step_question(log: RoundLog, seat: Seat, playing: Card | None = None) -> Question | None:
    """Asks what happens next, with its whole outcome.

    A rival's turn takes at most four taps, and in Premium at most six.
    """
    if log.has_result:
        return None
    hand = log.view(seat).hand if seat in log.followed else ()
    asker = _Asker(log.game, log.names, seat, hand, log.snapshot is not None)
    is_answer = log.choice is not None and log.choice.kind is ChoiceKind.ANSWER
    paths = []
    for events in _with_forgotten([*next_steps(log, seat, playing)], seat):
        for *taps, (question, last) in asker.tellings(events, is_answer):
            if len(log.starters) > 1 and seat in log.followed:
                taps.insert(0, _Tap("Who starts?", asker.player(events[0].seat)))
            paths.append([*taps, _Tap(question, last._replace(events=events))])
    return _tree(paths)


def _with_forgotten(steps: list[_Step], viewer: Seat) -> list[_Step]:
    """A rival's guess that missed can be told without what it named."""
    forgotten = (
        (replace(play, guess=None, number=None), *rest)
        for play, *rest in steps
        if isinstance(play, Plays) and play.seat != viewer and play.nobody_out
    )
    return [*dict.fromkeys((*steps, *forgotten))]


class _Asker(NamedTuple):
    """Each method gives every way to tap one thing: a pair can be tapped in either order."""

    game: Game
    names: Sequence[str]
    viewer: Seat
    hand: tuple[Card, ...]
    is_joining: bool = False
    """Whether the round is taken up from the table."""

    def tellings(self, events: tuple[Event, ...], is_answer: bool) -> Iterator[_Taps]:
        """`is_answer` says that the first event is a decision out of turn."""
        parts = []
        for event in events:
            parts.append(self._answer(event) if is_answer else self._event(event))
            is_answer = isinstance(event, Plays) and event.hit
        return ([*chain(*way)] for way in product(*parts))

    def move(self, seat: Seat, move: Move) -> list[_Taps]:
        match move:
            case Play():
                ways = [*self._play(seat, move)]
            case Return(cards):
                first = f"Which card do you return under the deck{' first' * (len(cards) > 1)}?"
                ways = [[*map(_card, (first, "And which under it, at the very bottom?"), cards)]]
            case Answer(discards) if seat == self.viewer:
                asked = f"Your {self.hand[0]} was named. Do you keep it?"
                ways = [[_Tap(asked, Choice("Discard it" if discards else "Keep it"))]]
            case Answer(discards):
                asked = f"What did {self._who(seat)} do with the card?"
                ways = [[_Tap(asked, Choice("Discarded it" if discards else "Kept it"))]]
        if seat != self.viewer:
            return ways
        return [[*taps, _Tap(asked, last._replace(move=move))] for *taps, (asked, last) in ways]

    def player(self, seat: Seat) -> Choice:
        name = self.names[seat]
        return Choice(f"{name} (you)" if seat == self.viewer and name != YOU else name, seat=seat)

    def _play(self, seat: Seat, play: Play) -> Iterator[_Taps]:
        aim, last = self.game.action[play.card].aim, []
        if play.look is not None:
            last = [_Tap("Looking at whose new card?", self.player(play.look))]
        elif play.guess:
            last = [_card("Naming which card?", play.guess)]
        elif play.number is not None:
            named = [c for c in self.game.cards if self.game.value[c] == play.number]
            last = [_Tap("Naming which number?", Choice(f"{play.number}: {', '.join(named)}"))]
        elif aim and aim.names and play.targets:
            asked = f"Naming which {'number' if aim.names is Naming.NUMBER else 'card'}?"
            last = [_Tap(asked, Choice("Don't remember", group="Or, if it missed"))]
        for order in permutations(play.targets):
            answers = [*map(self.player, order)]
            if aim and 0 < len(order) < max(aim.sizes):
                answers.append(Choice("Nobody else"))
            targets = map(_Tap, (f"{play.card} on whom?", "And on whom else?"), answers)
            yield [_card(self.opening(seat), play.card), *targets, *last]

    def _answer(self, event: Event) -> list[_Taps]:
        if isinstance(event, Keeps):
            return self.move(event.seat, event.move)
        if not isinstance(event, Discards):
            return self._event(event)
        (decision,), (card,) = self.move(event.seat, DISCARD), self._event(event)
        return [decision + card]

    def _event(self, event: Event) -> list[_Taps]:
        who = self._who(event.seat)
        match event:
            case Plays():
                is_guess = self.game.action[event.card].has(Guess)
                said = ["A miss" if is_guess else "A tie"] * event.nobody_out + [
                    "A hit"
                ] * event.hit
                outcome = [_Tap(_OUTCOME, Choice(label)) for label in said]
                return [taps + outcome for taps in self.move(event.seat, event.move)]
            case Returns():
                return self.move(event.seat, event.move)
            case IsOut(seat, Card() as card, Card() as other):
                bust = Choice(
                    f"{self._is_out(seat)} with {the(card)}", group="Or nothing was played"
                )
                return [[_Tap(self.opening(seat), bust), _card("And which other card?", other)]]
            case IsOut(seat, revealed):
                cards = [_card(f"Which card did {who} reveal?", c) for c in [revealed] if c]
                return [[_Tap(_OUTCOME, Choice(self._is_out(seat))), *cards]]
            case Draws(cards=(_, _) as cards):
                asked = "Which two did you draw?", "And the other?"
                return [[*map(_card, asked, order)] for order in dict.fromkeys(permutations(cards))]
            case Draws(cards=(card,)):
                return [[_card("Which card did you draw?", card)]]
            case Holds(card=card):
                when = "do you hold, before any draw" if self.is_joining else "were you dealt"
                return [[_card(f"Which card {when}?", card)]]
            case Shows(card=card) | Gets(card=card) | Discards(card=card):
                verb = {Shows: "show", Gets: "get", Discards: "discard"}[type(event)]
                return [[_card(f"Which card did {who} {verb}?", card)]]
        return [[]]

    def opening(self, seat: Seat) -> str:
        return "What do you play?" if seat == self.viewer else f"What did {self._who(seat)} play?"

    def _is_out(self, seat: Seat) -> str:
        return "You are out" if seat == self.viewer else f"{self.names[seat]} is out"

    def _who(self, seat: Seat) -> str:
        return "you" if seat == self.viewer else self.names[seat]


def _card(question: str, card: Card) -> _Tap:
    return _Tap(question, Choice(card, card))


def _tree(paths: Iterable[_Taps]) -> Question | None:
    """Paths that start alike share taps. A later question that decides nothing is not put."""
    branches: defaultdict[_Tap, list[_Taps]] = defaultdict(list)
    for first, *rest in paths:
        branches[first] += [rest] if rest else []
    choices = []
    for (_, choice), rests in branches.items():
        then = _tree(rests)
        if then and all(map(_leads_like, then.choices, then.choices[1:])):
            only = then.choices[0]
            choice = choice._replace(move=choice.move or only.move, events=only.events)
            then = only.next
        choices.append(choice._replace(next=then))
    return Question(next(iter(branches)).question, tuple(choices)) if choices else None


def _leads_like(one: Choice, other: Choice) -> bool:
    return (one.move, one.events, one.next) == (other.move, other.events, other.next)
