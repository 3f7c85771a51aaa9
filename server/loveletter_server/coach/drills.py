"""Drills, whose progress is shared with `loveletter drill`."""

import itertools
import random

from grpc import StatusCode

from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.drills import DrillProgress, Tally, pose
from loveletter.coach.profiles.findings import Gathered
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.progress import (
    MINE,
    Judged,
    OwnDrill,
    is_own_theme,
    own_drills,
    own_due,
    own_themes,
    reviews_of,
)
from loveletter.engines.analysis import require_decision
from loveletter.engines.solutions import Solutions
from loveletter.records import write_record
from loveletter.rules import Game, View
from loveletter_server.coach.profiles import keeping
from loveletter_server.coach.scenes import write_decision
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.v1 import coach_pb2
from loveletter_server.wire.messages import blaming, read_game
from loveletter_server.wire.requests import from_record, read_rivals, write_rivals

_SKIPPED_AMONG = 10
_SECONDS_TO_FIND_ERRORS = 10


def next_drill(
    request: coach_pb2.PoseDrillRequest, profile: Profile, solutions: Solutions
) -> coach_pb2.PoseDrillResponse:
    game, rivals = read_game(request.game, "game"), read_rivals(request.rivals)
    if request.theme not in ("", *_themes(game)) and not is_own_theme(request.theme):
        raise invalid("theme", f"this game's themes are {', '.join((*_themes(game), MINE))}")
    with keeping("the drill progress cannot be read"):
        progress = profile.drills()
    reviews = reviews_of(profile, solutions, seconds=0)
    due = [view for view in progress.due if not request.fresh and _fits(view, game, request.theme)]
    if request.theme == MINE:
        due = own_due(reviews, progress, due)
    if request.record_text or due:
        view = _decision_in(request.record_text) if request.record_text else due[0]
        assumed = progress.rivals_for(view)
    elif is_own_theme(request.theme):
        view, assumed = _own_drill(request, profile, reviews, progress, solutions)
    else:
        theme = Theme(request.theme) if request.theme else None
        view, assumed = pose(game, theme, solutions=solutions, rivals=rivals), None
    return coach_pb2.PoseDrillResponse(
        record_text=write_record(view),
        scene=write_decision(view),
        missed_before=view in progress.due,
        progress=_write_progress(progress, game),
        assumed=write_rivals(assumed),
        own_themes=[_write_tally(*each, Tally()) for each in own_themes(reviews).items()],
    )


def count_answer(
    request: coach_pb2.AnswerDrillRequest, profile: Profile, verdict: Verdict
) -> coach_pb2.DrillProgress:
    with keeping("the drill progress cannot be saved"):
        progress = profile.change_drills(lambda old: old.after(verdict, request.receipt))
    return _write_progress(progress, verdict.view.game)


def add_drill(request: coach_pb2.AddDrillRequest, profile: Profile) -> coach_pb2.AddDrillResponse:
    view, rivals = _decision_in(request.record_text), read_rivals(request.rivals)
    with keeping("the drill progress cannot be saved"):
        profile.change_drills(lambda old: old.with_drill(view, rivals))
    return coach_pb2.AddDrillResponse()


def _decision_in(text: str) -> View:
    view = from_record(text).view
    with blaming("record_text"):
        require_decision(view)
    return view


def _fits(view: View, game: Game, theme: str) -> bool:
    """Whether a missed drill may come back under a theme."""
    return theme == MINE or (view.game == game and theme in ("", *themes_of(view)))


def _own_drill(
    request: coach_pb2.PoseDrillRequest,
    profile: Profile,
    reviews: Gathered[list[Judged]],
    progress: DrillProgress,
    solutions: Solutions,
) -> OwnDrill:
    if reviews.pending and not any(own_drills(reviews, request.theme, progress)):
        reviews = reviews_of(profile, solutions, _SECONDS_TO_FIND_ERRORS)
    drills = own_drills(reviews, request.theme, progress)
    if found := [*itertools.islice(drills, _SKIPPED_AMONG if request.fresh else 1)]:
        return random.choice(found[1:] or found)
    games = "the games reviewed so far" if reviews.pending else "your saved games"
    raise ServiceError(StatusCode.NOT_FOUND, f"{games} have no such error to drill", "theme")


def _themes(game: Game) -> list[Theme]:
    return [theme for theme in Theme if theme.card in (None, *game.all_cards)]


def _write_progress(progress: DrillProgress, game: Game) -> coach_pb2.DrillProgress:
    return coach_pb2.DrillProgress(
        total=_write_tally("", "in all", progress.total),
        themes=[_write_tally(t, t.text, progress.tallies.get(t, Tally())) for t in _themes(game)],
        missed=len(progress.missed),
    )


def _write_tally(theme: str, words: str, tally: Tally) -> coach_pb2.DrillProgress.Tally:
    return coach_pb2.DrillProgress.Tally(
        theme=theme,
        label=words[0].upper() + words[1:],
        answered=tally.answered,
        errors=tally.errors,
        mean_loss_pp=tally.mean_loss_pp,
    )
