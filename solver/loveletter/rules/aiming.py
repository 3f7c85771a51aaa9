"""A play as someone gave it, completed and checked against the table."""

import functools
from collections.abc import Sequence

from loveletter.rules.board import Board
from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Plays
from loveletter.rules.game import Game, Seat, checked_card, checked_seat
from loveletter.rules.moves import UNNAMEABLE, Play, plays_of, target_sets, wasted
from loveletter.rules.steps import Aim, Naming, Protect
from loveletter.rules.wording import a, listed, who, whom


def completed(
    board: Board, seat: Seat, play: Play, names: Sequence[str], *, may_lack_look: bool = False
) -> Play:
    """`play` as `legal_moves` would have it, if it breaks no rule that all can check.

    A target is filled in where the card can affect only one. A guess may be left naming nothing.
    """
    game, card = board.game, play.card
    aim = game.action[checked_card(game, card)].aim
    guess, number = _named(game, play, aim.names if aim else None)
    given = tuple(target for target in (play.target, play.second) if target is not None)
    if play.look is not None and not (aim and aim.looks):
        raise RuleError(f"{a(card)} has no look to choose")
    if aim is None:
        if given:
            raise RuleError(f"{a(card)} has no target")
        return play
    on = board.wasted_on if board.wastes(play) and play.second is None else None
    if on is not None and (regular := wasted(game, seat, card, board.rivals, on)):
        return regular
    chosen = _targets(board, seat, card, aim, given, names)
    if not chosen:
        return Play(card)
    if len(chosen) == 1:
        return Play(card, chosen[0], guess, number)
    if not aim.looks or seat in chosen or (may_lack_look and play.look is None):
        return Play(card, chosen[0], second=chosen[1])
    if play.look not in chosen:
        either = " or ".join(whom(names[target]) for target in chosen)
        raise RuleError(f"the {card} looks at one of the two who trade: {either}")
    return Play(card, chosen[0], second=chosen[1], look=play.look)


@functools.lru_cache(maxsize=4096)
def as_listed(
    game: Game, event: Plays, rivals: tuple[Seat, ...], marked: Seat | None
) -> Play | None:
    """The event's play, if it is among `plays_of` its card, and so needs no completing."""
    move = event.move
    return next(
        (p for p in plays_of(game, event.seat, Card(move.card), rivals, marked) if p == move), None
    )


def _named(game: Game, play: Play, naming: Naming | None) -> tuple[Card | None, int | None]:
    """The guess as a card or as a number, whichever this edition names."""
    card, guess, number = play.card, play.guess, play.number
    if guess is None and number is None:
        return None, None
    if naming is None:
        raise RuleError(f"{a(card)} names no card")
    value = number if guess is None else game.value[checked_card(game, guess)]
    if number not in (None, value):
        raise RuleError(f"{a(guess)} is not {a(number)}")
    if value == UNNAMEABLE:
        raise RuleError(f"{a(card)} cannot name {play.named if naming is Naming.CARD else value}")
    fitting = [guess] if guess else [c for c in game.cards if game.value[c] == value]
    if not fitting:
        raise RuleError(f"the {game.edition.name} edition has no card of value {value}")
    if naming is Naming.NUMBER:
        return None, value
    if len(fitting) > 1:
        raise RuleError(f"{a(card)} names a card, and {a(value)} can be {listed(fitting, 'or')}")
    return fitting[0], None


def _targets(
    board: Board, seat: Seat, card: Card, aim: Aim, given: tuple[Seat, ...], names: Sequence[str]
) -> tuple[Seat, ...]:
    legal, chosen = target_sets(aim, seat, board.rivals, board.marked), tuple(sorted(given))
    if chosen in legal:
        return chosen
    if not given and len(legal) <= 1:
        return legal[0] if legal else ()
    if not given and aim.sizes == (1,):
        choices = " or ".join(whom(names[target]) for (target,) in legal)
        raise RuleError(f"the {card} needs a target: {choices}")
    for target in given:
        _check_target(board, seat, card, aim, target, names)
    if len(set(given)) != len(given):
        raise RuleError(f"{a(card)} cannot choose the same player twice")
    if len(given) not in aim.sizes or board.marked is None:
        sizes = " or ".join(("one", "two")[size - 1] for size in aim.sizes)
        raise RuleError(f"{a(card)} chooses {sizes} player{'s' * (aim.sizes != (1,))}")
    marked = who(names[board.marked], "is")
    raise RuleError(f"{marked} marked, so this {card} {'must choose them' if legal else 'is bare'}")


def _check_target(
    board: Board, seat: Seat, card: Card, aim: Aim, target: Seat, names: Sequence[str]
) -> None:
    game = board.game
    if checked_seat(game, target) == seat:
        if not aim.includes_me:
            raise RuleError(f"{a(card)} cannot target its own player")
    elif target not in board.rivals:
        state = "out"
        if target in board.survivors:
            shield = next(c for c in board.discards[target] if game.action[c].has(Protect))
            state = f"protected by {a(shield)}"
        raise RuleError(f"{who(names[target], 'is')} {state}, and cannot be targeted")
