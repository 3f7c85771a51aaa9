"""A step of a game as a few taps, each among the answers that are possible."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from loveletter.records.words import YOU
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Move,
    Play,
    Plays,
    Returns,
    RoundLog,
    Seat,
    Shows,
    View,
    Wins,
)
from loveletter.rules.moves import without
from loveletter.rules.told.next_events import next_steps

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


class Question(NamedTuple):
    text: str
    choices: tuple[Choice, ...]


class _Tap(NamedTuple):
    question: str
    choice: Choice


def move_question(view: View) -> Question | None:
    """Asks for one of the view's legal moves."""
    asker = _Asker(view.names, view.seat, view.hand)
    return _tree([asker.move(view.seat, move) for move in view.legal_moves])


def step_question(log: RoundLog, seat: Seat) -> Question | None:
    """Asks what happens next, with its whole outcome. A rival's turn takes at most four taps."""
    if log.winners:
        return None
    asker = _Asker(log.names, seat, log.view(seat).hand if seat in log.followed else ())
    paths = []
    for events in next_steps(log, seat):
        for *taps, (question, last) in asker.tellings(events):
            if len(log.starters) > 1 and seat in log.followed:
                taps.insert(0, _Tap("Who starts?", asker.player(events[0].seat)))
            paths.append([*taps, _Tap(question, last._replace(events=events))])
    if paths and seat in log.out and log.to_move is not None:
        for winner in sorted(set(range(log.game.players)) - log.out):
            label, group = f"{log.names[winner]} won", "Or skip to the round's end"
            paths.append(
                [_Tap(paths[0][0].question, Choice(label, None, group, events=(Wins(winner),)))]
            )
    return _tree(paths)


class _Asker(NamedTuple):
    names: Sequence[str]
    viewer: Seat
    hand: tuple[Card, ...]

    def tellings(self, events: tuple[Event, ...]) -> Iterator[list[_Tap]]:
        """A Chancellor's two cards can be tapped in either order."""
        *earlier, last = events
        taps = [tap for event in earlier for tap in self._taps(event)]
        if isinstance(last, Draws):
            for order in dict.fromkeys(permutations(last.cards)):
                yield taps + self._taps(Draws(last.seat, order))
        else:
            yield taps + self._taps(last)

    def move(self, seat: Seat, move: Move) -> list[_Tap]:
        if isinstance(move, Play):
            asked = (
                "What do you play?" if seat == self.viewer else f"What did {self._who(seat)} play?"
            )
            taps = [_card(asked, move.card)]
            if move.target is not None:
                taps.append(_Tap(f"{move.card} on whom?", self.player(move.target)))
            if move.guess:
                taps.append(_card("Naming which card?", move.guess))
        else:
            taps = [
                _card("Which card do you keep?", *without(self.hand, *move.cards)),
                _card("Which card goes to the very bottom?", move.cards[-1]),
            ]
        if seat == self.viewer:
            taps[-1] = _Tap(taps[-1].question, taps[-1].choice._replace(move=move))
        return taps

    def player(self, seat: Seat) -> Choice:
        name = self.names[seat]
        return Choice(f"{name} (you)" if seat == self.viewer and name != YOU else name)

    def _taps(self, event: Event) -> list[_Tap]:
        who = self._who(event.seat)
        match event:
            case Plays(nobody_out=True):
                spared = Choice("A miss" if event.card is Card.GUARD else "A tie")
                return [*self.move(event.seat, event.move), _Tap(_OUTCOME, spared)]
            case Plays() | Returns():
                return self.move(event.seat, event.move)
            case IsOut(seat, revealed):
                label = "You are out" if seat == self.viewer else f"{who} is out"
                out = _Tap(_OUTCOME, Choice(label))
                return [out, *(_card(f"Which card did {who} reveal?", c) for c in [revealed] if c)]
            case Draws(cards=(first, second)):
                return [_card("Which two did you draw?", first), _card("And the other?", second)]
            case Draws(cards=(card,)):
                return [_card("Which card did you draw?", card)]
            case Holds(card=card):
                return [_card("Which card were you dealt?", card)]
            case Shows(card=card) | Gets(card=card) | Discards(card=card):
                verb = {Shows: "show", Gets: "get", Discards: "discard"}[type(event)]
                return [_card(f"Which card did {who} {verb}?", card)]
        return []

    def _who(self, seat: Seat) -> str:
        return "you" if seat == self.viewer else self.names[seat]


def _card(question: str, card: Card) -> _Tap:
    return _Tap(question, Choice(card, card))


def _tree(paths: Iterable[list[_Tap]]) -> Question | None:
    """Paths that start alike share taps. A later question with one answer is not put."""
    branches: defaultdict[_Tap, list[list[_Tap]]] = defaultdict(list)
    for first, *rest in paths:
        branches[first] += [rest] if rest else []
    choices = []
    for (_, choice), rests in branches.items():
        then = _tree(rests)
        if then and len(then.choices) == 1:
            (only,) = then.choices
            choice = choice._replace(move=choice.move or only.move, events=only.events)
            then = only.next
        choices.append(choice._replace(next=then))
    return Question(next(iter(branches)).question, tuple(choices)) if choices else None
