"""Drills from a person's own games: all their mistakes, or those of one leak."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loveletter.coach.drills.progress import Progress
from loveletter.coach.profiles.findings import Gathered
from loveletter.coach.profiles.reviews import Judged
from loveletter.coach.profiles.standing import worst_leaks
from loveletter.coach.review.habits import Leak, Mark
from loveletter.records import read_record, write_record
from loveletter.rules import View

MINE = "mine"


class OwnDrill(NamedTuple):
    view: View
    rivals: str
    """Whom the review that found the error assumed."""


def theme_of(leak: Leak | Mark) -> str:
    return f"{MINE}:{leak.card.name.lower()}:{leak.situation}"


def own_themes(reviews: Gathered[list[Judged]]) -> dict[str, str]:
    """Each with its words."""
    leaks = worst_leaks(reviews)
    named = {theme_of(leak): f"my leak: {leak.card} {leak.situation.text}" for leak in leaks}
    return {MINE: "my mistakes", **named}


def is_own_theme(theme: str) -> bool:
    return theme.partition(":")[0] == MINE


def own_due(reviews: Gathered[list[Judged]], progress: Progress, due: Iterable[View]) -> list[View]:
    """Those that the person chose, or got wrong in a game. A stock drill is neither."""
    own = {each.position for _, judged in reviews.rounds for each in judged}
    return [view for view in due if progress.is_added(view) or write_record(view) in own]


def own_drills(
    reviews: Gathered[list[Judged]], theme: str, progress: Progress
) -> Iterator[OwnDrill]:
    """Those never answered come first, the costliest leading. Then those answered longest ago.

    `MINE` has only what is an error whoever the rivals are. A leak has all its errors.
    """
    errors = {
        each.position: each
        for _, judged in reviews.rounds
        for each in judged
        if each.position and (each.is_clear if theme == MINE else theme_of(each.mark) == theme)
    }
    for position in sorted(errors, key=lambda p: (progress.recency(p), -errors[p].mark.loss_pp)):
        yield OwnDrill(read_record(position).view(), errors[position].rivals)
