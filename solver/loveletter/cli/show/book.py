"""The opening book as text and as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from loveletter.cli.show.layout import with_error
from loveletter.coach.book.openings import Book, Opening, Share, Tell, seat_names
from loveletter.coach.wording import percent
from loveletter.engines.match_odds import MatchOdds, Score
from loveletter.rules import Game, Play

_WORTH_SHOWING = 0.05
_DETAILS_SHOWN = 3


class Chapter(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]


def book_json(book: Book) -> dict[str, Any]:
    odds = book.match_odds
    return {
        "edition": book.game.edition.name,
        "players": book.game.players,
        "face_up": book.face_up,
        "engine": book.engine,
        "rivals": book.rivals,
        "searched": book.searched,
        "effort": book.effort,
        "openings": [
            {
                "hand": hand,
                "chance": chance,
                **share._asdict(),
                "moves": [{"text": m.text, "probability": m.probability} for m in moves],
            }
            for hand, chance, moves, share in book.openings
        ],
        "cards": {card: share._asdict() for card, share in book.cards.items()},
        "seats": [share._asdict() for share in book.seats],
        "match_odds": odds
        and {
            "scores": [{"tokens": score, "win": win} for score, win in odds.shares.items()],
            "standard_error": odds.standard_error,
        },
    }


def openings_chapter(book: Book) -> Chapter:
    rows: list[tuple[str, ...]] = [
        (", ".join(each.hand), f"{each.chance:.1%}", share_text(each.share), _mix(each, book))
        for each in book.openings
    ]
    where = f" with {', '.join(book.face_up)} face up" if book.face_up else ""
    if book.game.face_up and not where:
        where = (
            ", over every set-up" if book.engine == "exact" else ", over a sample of the set-ups"
        )
    return Chapter(f"The first move{where}", ("Hand", "Held", "Win", "Play"), rows)


def cards_chapter(book: Book) -> Chapter:
    ranked = sorted(book.cards.items(), key=lambda item: -item[1].win)
    rows: list[tuple[str, ...]] = [(card, share_text(share)) for card, share in ranked]
    return Chapter("The starter's chance, by the card dealt", ("Card", "Win"), rows)


def seats_chapter(book: Book) -> Chapter:
    rows: list[tuple[str, ...]] = [(str(n), share_text(s)) for n, s in enumerate(book.seats, 1)]
    return Chapter("Each seat's chance, from the starter on", ("Seat", "Win"), rows)


def odds_chapter(book: Book, odds: MatchOdds) -> Chapter:
    scores, rivals = range(book.game.goal), book.game.players - 1
    rows: list[tuple[str, ...]] = [
        (str(mine), *(f"{odds.shares[mine, *[theirs] * rivals][0]:.1%}" for theirs in scores))
        for mine in scores
    ]
    whose = "the rival's" if rivals == 1 else "each rival's"
    title = f"The match, for the next round's starter: their tokens down, {whose} across"
    return Chapter(title + _at_most(odds), ("Tokens", *map(str, scores)), rows)


def score_chapter(odds: MatchOdds, score: Score) -> Chapter:
    seats = enumerate(zip(score, odds.shares[score], strict=True), 1)
    rows: list[tuple[str, ...]] = [(str(n), str(had), f"{win:.1%}") for n, (had, win) in seats]
    title = "The match, from the next round's starter on"
    return Chapter(title + _at_most(odds), ("Seat", "Tokens", "Win"), rows)


def tells_chapter(tells: Mapping[str, Tell]) -> Chapter:
    rows: list[tuple[str, ...]] = [
        (
            claim,
            f"{tell.plays:,}",
            with_error(f"{tell.holds:.1%}", 100 * tell.standard_error),
            f"{tell.by_counting:.1%}",
        )
        for claim, tell in tells.items()
    ]
    return Chapter("Tells, in the table's own play", ("Tell", "Plays", "True", "By counting"), rows)


def _at_most(odds: MatchOdds) -> str:
    return "" if odds.standard_error is None else f" (± {100 * odds.standard_error:.1f} at most)"


def share_text(share: Share) -> str:
    error = share.standard_error
    return with_error(f"{share.win:.1%}", None if error is None else 100 * error)


def _mix(opening: Opening, book: Book) -> str:
    """Each card's share, then its commonest guesses and targets."""
    plays = [(move, often) for move, _, often in opening.moves if isinstance(move, Play)]
    texts = []
    for card, total in _ranked((play.card, often) for play, often in plays):
        own = [(play, often) for play, often in plays if play.card == card]
        guesses = _ranked((str(p.named), often) for p, often in own if p.named is not None)
        targets = _ranked((_whom(book.game, p), often) for p, often in own)
        common = (*guesses[:_DETAILS_SHOWN], *targets[: 1 if guesses else _DETAILS_SHOWN])
        details = [
            f"{what}{':' * what.isdigit()} {percent(often)}" for what, often in common if what
        ]
        texts.append(f"{card} {percent(total)}" + (f" ({', '.join(details)})" if details else ""))
    return "; ".join(texts) if plays else "Out at once"


def _ranked(shares: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """The sum for each thing that is worth showing, the greatest first."""
    sums: defaultdict[str, float] = defaultdict(float)
    for thing, share in shares:
        sums[thing] += share
    return sorted((it for it in sums.items() if it[1] >= _WORTH_SHOWING), key=lambda it: -it[1])


def _whom(game: Game, play: Play) -> str:
    """Empty where there is no choice."""
    aim = game.action[play.card].aim
    if aim is None or (game.players == 2 and not aim.includes_me):
        return ""
    return f"on {' and '.join(seat_names(game)[seat] for seat in play.targets)}"
