"""A round as one player sees it: its story, the table, the card counter and the cards' rules."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grid
from loveletter.coach.play.rulebook import rule_of
from loveletter.coach.wording import counted, listed
from loveletter.records import event_text
from loveletter.rules import Card, Game, Seat, View, Wins


def story(view: View) -> list[str]:
    """The lines of the round so far. Those of a later view begin with the same."""
    face_up = [f"Face up: {', '.join(view.face_up)}"] if view.face_up else []
    events = (event for event in view.events() if not isinstance(event, Wins))
    return [f"  {line}" for line in (*face_up, *(event_text(e, view.names) for e in events))]


def board(view: View) -> Iterator[RenderableType]:
    """All that bears on a decision."""
    yield grid(
        ("", "", ""),
        (
            (name, ", ".join(view.discards[seat]) or "no discards", _state(view, seat))
            for seat, name in enumerate(view.names)
        ),
    )
    copies = zip(view.game.cards, view.unseen, strict=True)
    yield "Unseen: " + ", ".join(f"{card}×{count}" for card, count in copies if count)
    yield Text.assemble(
        "You hold ",
        (listed(_numbered(view.game, view.hand)), "bold"),
        f", with {counted(view.deck_size, 'card')} left to draw.",
    )


def result_text(
    prize: str, names: Sequence[str], winners: Iterable[Seat], tokens: Sequence[int]
) -> str:
    score = ", ".join(f"{name} {count}" for name, count in zip(names, tokens, strict=True))
    return f"{prize} won by {listed(names[seat] for seat in winners)}. Tokens: {score}."


def rules_text(game: Game) -> RenderableType:
    cards = dict.fromkeys(game.all_cards)
    rows = (
        (name, str(game.all_cards.count(card)), rule_of(game, card))
        for card, name in zip(cards, _numbered(game, cards), strict=True)
    )
    return grid(("Card", "Copies", "Rule"), rows, words="Rule")


def _numbered(game: Game, cards: Iterable[Card]) -> list[str]:
    return [f"{card} ({game.value[card]})" for card in cards]


def _state(view: View, seat: Seat) -> str:
    if seat in view.out:
        return "out"
    cards = view.possible_cards(seat)
    known = [f"holds the {cards[0]}"] if seat != view.seat and len(cards) == 1 else []
    return ", ".join(["protected"] * (seat in view.protected) + known)
