"""A move from as few words as a player cares to type."""

from collections.abc import Sequence
from dataclasses import replace

from loveletter.cli.sessions.dialogue import ask
from loveletter.records import RecordError, parse_move
from loveletter.records.lines import plain
from loveletter.records.words import Cast, card_spellings, cards_in, words_of
from loveletter.rules import Move, Play, View

_LINKS = frozenset({"play", "on", "naming"})


def read_move(text: str, view: View) -> Move:
    """As a record has it, or like `guard bo king`. It asks for a missing target or guess."""
    try:
        return parse_move(text, view)
    except RecordError:
        words = _words(text)
        if view.is_returning or not words:
            raise
    # The start of a name need only tell the cards in hand apart.
    held = {card for card in view.hand if card.casefold().startswith(words[0])}
    if len(held) != 1 or words[0] in card_spellings(view.game.edition):
        held = set(cards_in(words[:1], view.game.edition))
    if not held:
        raise RecordError("a move starts with the card to play")
    wanted = _narrowed(Play(held.pop()), words[1:], view)
    while len(plays := _fitting(wanted, view)) > 1:
        targets = dict.fromkeys(view.names[p.target] for p in plays if p.target is not None)
        question = f"On whom ({', '.join(targets)})? " if len(targets) > 1 else "Naming what? "
        if not (words := _words(ask(question))):
            raise RecordError("no move was made")
        wanted = _narrowed(wanted, words, view)
    return plays[0] if plays else parse_move(_text(wanted, view), view)  # It names the rule broken.


def move_prompt(view: View) -> str:
    if view.is_returning:
        return (
            "Return which two, the very bottom last? " if len(view.hand) > 2 else "Return which? "
        )
    return "Your move: "


def _words(text: str) -> list[str]:
    return [word for word in words_of(plain(text)) if word not in _LINKS]


def _narrowed(play: Play, words: Sequence[str], view: View) -> Play:
    """`play` with the target and the guess that `words` give."""
    cast = Cast(view.names, view.seat)
    while words:
        target, rest = cast.leading(words)
        if target is not None:
            play, words = replace(play, target=target), rest
            continue
        try:
            guesses = cards_in(words[:1], view.game.edition)
        except RecordError:
            if play.target is None and len({p.target for p in _fitting(play, view)}) > 1:
                raise cast.unknown(words[0]) from None
            raise
        play, words = replace(play, guess=guesses[0]) if guesses else play, words[1:]
    return play


def _fitting(wanted: Play, view: View) -> list[Play]:
    return [
        move
        for move in view.legal_moves
        if isinstance(move, Play)
        and move.card == wanted.card
        and wanted.target in (None, move.target)
        and wanted.guess in (None, move.guess)
    ]


def _text(play: Play, view: View) -> str:
    target = "" if play.target is None else f" on {view.names[play.target]}"
    return f"{play.card}{target}" + (f" naming {play.guess}" if play.guess else "")
