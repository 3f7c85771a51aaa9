"""A round as one player sees it: its story, the table, the card counter and the cards' rules."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grid
from loveletter.coach.play.rulebook import caveat, fine_print, rule_of, title_of
from loveletter.coach.play.story import asides, known_hand, states_of
from loveletter.coach.wording import counted, listed, the
from loveletter.records import event_text
from loveletter.rules import Card, Game, RoundLog, Seat, View


def story(view: View) -> list[str]:
    """The lines of the round so far. Those of a later view begin with the same."""
    face_up = [f"Face up: {', '.join(view.face_up)}"] if view.face_up else []
    lines = (
        event_text(event, view.names) + (aside and f" ({aside})")
        for event, aside in asides(RoundLog.of(view))
    )
    return [f"  {line}" for line in (*face_up, *lines)]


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
    won = listed([names[seat] for seat in winners] or ["nobody"])
    return f"{prize} won by {won}. Tokens: {score}."


def rules_text(game: Game) -> RenderableType:
    cards = dict.fromkeys(game.all_cards)
    rows = (
        (name, str(game.all_cards.count(card)), rule_of(game, card))
        for card, name in zip(cards, _numbered(game, cards), strict=True)
    )
    table = grid(("Card", "Copies", "Rule"), rows, words="Rule")
    heading = Text(f"{title_of(game)}. {caveat(game)}".strip())
    return Group(heading, table, *map(Text, ("", *fine_print(game))))


def _numbered(game: Game, cards: Iterable[Card]) -> list[str]:
    return [f"{card} ({game.value[card]})" for card in cards]


def _state(view: View, seat: Seat) -> str:
    known = [f"holds {the(card)}" for card in known_hand(view, seat) if seat != view.seat]
    earned = sum(token.seat == seat for token in view.awards)
    paid = [f"{counted(earned, 'token')} earned"] if earned else []
    return ", ".join([*states_of(view, seat, view.seat), *paid, *known])
