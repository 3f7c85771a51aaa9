"""Drills, whose progress is shared with `loveletter drill`."""

import threading

from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.drills.posing import pose
from loveletter.coach.drills.progress import Progress, Tally
from loveletter.policies.solutions import Solutions
from loveletter.records import write_record
from loveletter.rules import Game
from loveletter_server.coach.file_errors import keeping
from loveletter_server.coach.scenes import write_decision
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.wire.messages import read_game
from loveletter_server.wire.options import read_rivals

_saving = threading.Lock()


def next_drill(request: pb.PoseDrillRequest, solutions: Solutions) -> pb.PoseDrillResponse:
    game, rivals = read_game(request.game, "game"), read_rivals(request.rivals)
    if request.theme and request.theme not in _themes(game):
        raise invalid("theme", f"this game's themes are {', '.join(_themes(game))}")
    theme = Theme(request.theme) if request.theme else None
    with keeping("the drill progress cannot be read"):
        progress = Progress.load()
    due = [
        view
        for view in ([] if request.fresh else progress.due)
        if view.game == game and theme in (None, *themes_of(view))
    ]
    view = due[0] if due else pose(game, theme, solutions=solutions, rivals=rivals)
    return pb.PoseDrillResponse(
        record_text=write_record(view),
        scene=write_decision(view),
        missed_before=bool(due),
        progress=_write_progress(progress, game),
    )


def count_answer(verdict: Verdict) -> pb.DrillProgress:
    with _saving, keeping("the drill progress cannot be saved"):
        progress = Progress.load().after(verdict)
        progress.save()
    return _write_progress(progress, verdict.view.game)


def _themes(game: Game) -> list[Theme]:
    return [theme for theme in Theme if theme.card in (None, *game.all_cards)]


def _write_progress(progress: Progress, game: Game) -> pb.DrillProgress:
    return pb.DrillProgress(
        total=_write_tally("", "in all", progress.total),
        themes=[_write_tally(t, t.text, progress.tallies.get(t, Tally())) for t in _themes(game)],
        missed=len(progress.missed),
    )


def _write_tally(theme: str, words: str, tally: Tally) -> pb.DrillProgress.Tally:
    return pb.DrillProgress.Tally(
        theme=theme,
        label=words[0].upper() + words[1:],
        answered=tally.answered,
        errors=tally.errors,
        mean_loss_pp=tally.mean_loss_pp,
    )
