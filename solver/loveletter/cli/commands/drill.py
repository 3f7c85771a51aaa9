"""`loveletter drill`."""

import itertools
import random
from typing import Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import print_json
from loveletter.cli.records import kept_reviews, review_of, saved_records
from loveletter.cli.sessions.dialogue import say
from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.errors import LoveLetterError
from loveletter.rules import Move, View


def command(
    records: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RECORD]...", help="Records or folders whose errors become the drills."
        ),
    ] = None,
    mine: Annotated[
        bool, typer.Option("--mine", help="Drill the errors of your saved games.")
    ] = False,
    leak: Annotated[
        int | None,
        typer.Option(min=1, max=3, metavar="N", help="Drill a leak that `progress` lists."),
    ] = None,
    theme: Annotated[
        Theme | None,
        typer.Option(
            case_sensitive=False,
            metavar="NAME",
            help="A card in hand, or exposed, informed, endgame, opening or midgame.",
        ),
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many.")] = 10,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Whose errors to drill.")
    ] = None,
    stats: Annotated[bool, typer.Option("--stats", help="Show your progress instead.")] = False,
    profile: options.Profile = None,
    rivals: options.Rivals = None,
    search: options.Search = True,
    seed: options.Seed = None,
    edition: options.EditionName = "classic",
    players: options.Players = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    tables: options.Tables = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print your progress as JSON.")] = False,
) -> None:
    """Practise positions that matter, or your own mistakes."""
    game, set_up = options.read_game(edition, players, deck, face_up, ties, goal)

    from loveletter.cli.sessions.drilling import progress_json, progress_text, run_drills
    from loveletter.coach.advice.verdicts import Verdict, judge
    from loveletter.coach.drills import is_error_against_all, pose
    from loveletter.coach.profiles.folders import find_profile
    from loveletter.coach.profiles.progress import MINE, own_drills, own_due, own_themes
    from loveletter.engines.solutions import Solutions

    owner = find_profile(profile)
    progress, solutions, rng = owner.drills(), Solutions(tables), random.Random(seed)
    if as_json:
        return print_json(progress_json(progress))
    if stats:
        return say(*progress_text(progress))

    def fits(view: View) -> bool:
        return (not theme or theme in themes_of(view)) and (not set_up or view.face_up == set_up)

    def mark(view: View, move: Move, usual: str | None) -> Verdict:
        return judge(view, move, solutions=solutions, rivals=rivals or usual, search=search)

    if leak or (mine and not (records or player or rivals) and search):
        reviews = kept_reviews(owner, solutions)
        if (leak or 0) >= len(themes := list(own_themes(reviews))):
            raise LoveLetterError(f"your saved games show no leak number {leak}")
        drills = own_drills(reviews, themes[leak] if leak else MINE, progress)
        returning = [] if leak else own_due(reviews, progress, filter(fits, progress.due))
        fitting = (each for each in drills if fits(each.view) and each.view not in returning)
        if not (own := [*itertools.islice(fitting, count)]) and not returning:
            raise LoveLetterError("your saved games have no such error to drill")
        return run_drills(iter(own), returning.__contains__, count, mark, owner)
    if sources := (records or []) + ([saved_records(owner)] if mine else []):
        mistakes = review_of(sources, player, solutions, rivals, search).mistakes
        errors = {each.verdict.view: each.verdict for each in mistakes if fits(each.verdict.view)}
        due = set(progress.due)  # They come by themselves.
        rest = rng.sample(rest := [v for v in errors if v not in due], len(rest))
        clear = (view for view in rest if is_error_against_all(errors[view], solutions))
        chosen = list(itertools.islice(clear, count))
        if not chosen and not due & errors.keys():
            raise LoveLetterError("those records have no such error to drill")
        return run_drills(((v, None) for v in chosen), errors.__contains__, count, mark, owner)
    posed = (
        pose(
            game,
            theme,
            face_up=set_up or (),
            seed=rng.getrandbits(62),
            solutions=solutions,
            rivals=rivals,
        )
        for _ in itertools.count()
    )
    fresh = ((view, None) for view in posed)
    return run_drills(fresh, lambda view: view.game == game and fits(view), count, mark, owner)
