"""A move from as few words as a player cares to type."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from loveletter.cli.sessions.dialogue import ask
from loveletter.coach.play.questions import Question, move_question
from loveletter.records import RecordError, parse_move
from loveletter.records.cards import card_spellings, card_values, not_a_card
from loveletter.records.lines import plain
from loveletter.records.words import FILLERS, Cast, words_of
from loveletter.rules import Card, Move, Play, Seat, View
from loveletter.rules.board import completed
from loveletter.rules.moves import ANSWERS
from loveletter.rules.steps import Naming
from loveletter.rules.wording import a, who

_LINKS = FILLERS | {"play", "on", "naming", "looking", "look", "at"}
_LONGEST_NAME = 2  # in words, of a card


class _Wanted(NamedTuple):
    """A play, as far as it has been typed."""

    card: Card
    seats: tuple[Seat, ...] = ()
    """Up to two targets, and then the one to look at."""
    named: Card | int | None = None

    def fits(self, play: Play) -> bool:
        return (
            play.card == self.card
            and set(self.seats[:2]) <= set(play.targets)
            and (play.look is None or self.seats[2:] in ((), (play.look,)))
            and self.named in (None, play.named)
        )

    def as_play(self) -> Play:
        target, second, look, *_ = *self.seats, None, None, None
        play = Play(self.card, target, second=second, look=look)
        if isinstance(self.named, Card):
            return replace(play, guess=self.named)
        return replace(play, number=self.named)


def read_move(text: str, view: View) -> Move:
    """As a record has it, or like `guard bo king`. It asks for whatever is missing."""
    try:
        move, words = parse_move(text, view), _words(text)
        # In a record a lone Wizard falls on its own player. Here it may be meant to be wasted.
        if len(words) > 1 or view.board.wasted_on is None or move not in view.legal_moves:
            return move
    except RecordError:
        words = _words(text)
        for answer in ANSWERS if view.legal_moves == ANSWERS and words else ():
            if answer.text().startswith(" ".join(words)):
                return answer
        if view.choice or not words:
            raise
    card, rest = _card_to_play(words, view)
    if card not in view.hand:
        raise RecordError(f"{who(view.name, 'does')} not hold {a(card)}")
    wanted = _narrowed(_Wanted(card), rest, view)
    while len(plays := _fitting(wanted, view)) > 1:
        if len({play.targets for play in plays}) == 1:
            wanted = wanted._replace(seats=plays[0].targets)
        if not (words := _words(ask(_prompt(move_question(view, plays), wanted)))):
            raise RecordError("no move was made")
        wanted = _narrowed(wanted, words, view)
    if plays:
        return plays[0]
    # Each of these two names the rule that is broken.
    completed(view.board, view.seat, wanted.as_play(), view.names)
    return parse_move(wanted.as_play().text(view.names), view)


def example_move(view: View) -> str:
    """A guess as it may be typed, in the words of this game and table."""
    game = view.game
    card, aim = next((c, it.aim) for c, it in game.action.items() if it.aim and it.aim.names)
    named = game.value[game.cards[-1]] if aim.names is Naming.NUMBER else game.cards[-1]
    return f"{card} {view.names[view.seat - 1]} {named}".lower()


def move_prompt(view: View) -> str:
    if view.is_returning:
        return (
            "Return which two, the very bottom last? " if len(view.hand) > 2 else "Return which? "
        )
    return f"Your {view.hand[0]} was named: keep or discard? " if view.choice else "Your move: "


def _words(text: str) -> list[str]:
    return [word for word in words_of(plain(text)) if word not in _LINKS]


def _card_to_play(words: Sequence[str], view: View) -> tuple[Card, Sequence[str]]:
    """The start of a name, or a number, need only tell the cards in hand apart."""
    try:
        return _leading_card(words, view)
    except RecordError:
        first, value = words[0], view.game.value
        held = {c for c in view.hand if c.casefold().startswith(first) or str(value[c]) == first}
        if len(held) != 1:
            raise
        return held.pop(), words[1:]


def _leading_card(words: Sequence[str], view: View) -> tuple[Card, Sequence[str]]:
    spellings = card_spellings(view.game.edition)
    for length in range(_LONGEST_NAME, 0, -1):
        if card := spellings.get(" ".join(words[:length])):
            return card, words[length:]
    raise not_a_card(words, view.game.edition)


def _narrowed(wanted: _Wanted, words: Sequence[str], view: View) -> _Wanted:
    """`wanted` with the players and the guess that `words` give."""
    cast, game = Cast(view.names, view.seat), view.game
    aim, numbers = game.action[wanted.card].aim, card_values(game.edition)
    by_number = aim is not None and aim.names is Naming.NUMBER
    while words:
        seat, rest = cast.leading(words)
        if seat is not None:
            earlier = wanted.seats if aim and max(aim.sizes) > 1 else ()
            wanted, words = wanted._replace(seats=(*earlier, seat)), rest
        elif by_number and words[0] in numbers:
            wanted, words = wanted._replace(named=numbers[words[0]]), words[1:]
        else:
            try:
                card, words = _leading_card(words, view)
            except RecordError:
                if len({play.targets for play in _fitting(wanted, view)}) > 1:
                    raise cast.unknown(words[0]) from None
                raise
            wanted = wanted._replace(named=game.value[card] if by_number else card)
    return wanted


def _fitting(wanted: _Wanted, view: View) -> list[Play]:
    """Where a card takes one target or two, one player's name means that player alone."""
    plays = [move for move in view.legal_moves if isinstance(move, Play) and wanted.fits(move)]
    return [play for play in plays if set(play.targets) == set(wanted.seats)] or plays


def _prompt(question: Question | None, wanted: _Wanted) -> str:
    """The first question that the words so far have not answered."""
    assert question
    question = question.choices[0].next or question
    for seat in wanted.seats:
        question = next((c.next for c in question.choices if c.seat == seat and c.next), question)
    players = [choice.label for choice in question.choices if choice.seat is not None]
    return f"{question.text[:-1]} ({', '.join(players)})? " if players else f"{question.text} "
