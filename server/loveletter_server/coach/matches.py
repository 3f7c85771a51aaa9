"""Matches against bots. Each call reads its match from disk, so a restart loses none."""

import threading

from grpc import StatusCode

from loveletter.coach.advice.verdicts import THRESHOLDS_PP
from loveletter.coach.play.bot_match import PERSON, RIVALS, BotMatch
from loveletter.coach.play.saved import SavedMatches
from loveletter.policies.coverage import coverage
from loveletter.policies.solutions import Solutions
from loveletter.records import RecordError, write_record
from loveletter.records.words import YOU
from loveletter.rules import RuleError
from loveletter_server.coach.file_errors import keeping
from loveletter_server.coach.scenes import write_decision
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.solver.review import write_verdict
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import read_game, read_move
from loveletter_server.wire.options import read_options, write_rivals

MAX_MATCHES = 2000

_TUTORS = {solver_pb2.GRADE_UNSPECIFIED: None} | {
    solver_pb2.Grade.Value(f"GRADE_{grade.name}"): grade for grade in THRESHOLDS_PP
}
_BOT_NUMBERS = {bot: solver_pb2.Policy.Value(f"POLICY_{bot.upper()}") for bot in RIVALS}
_BOTS = {solver_pb2.POLICY_UNSPECIFIED: None} | {n: bot for bot, n in _BOT_NUMBERS.items()}


class Matches:
    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions
        self._locks = [threading.Lock() for _ in range(64)]

    def start(self, request: pb.StartMatchRequest) -> pb.Match:
        if request.rivals not in _BOTS:
            raise invalid("rivals", f"there is no policy {request.rivals}")
        game, rivals = read_game(request.game, "game"), _BOTS[request.rivals]
        if len(SavedMatches().names()) >= MAX_MATCHES:
            message = (
                f"the server keeps at most {MAX_MATCHES:,} matches: remove some of its old ones"
            )
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)
        try:
            name = request.name.strip() or YOU
            match = BotMatch.start(game, name=name, rivals=rivals, solutions=self._solutions)
        except (RuleError, RecordError) as error:
            raise invalid("name", str(error)) from None
        return self._kept(SavedMatches().new_name(), match)

    def get(self, name: str) -> pb.Match:
        return _write_match(name, self._loaded(name))

    def advance(self, request: pb.AdvanceMatchRequest) -> pb.AdvanceMatchResponse:
        if request.tutor not in _TUTORS:
            raise invalid("tutor", "the tutor stops at an inaccuracy, a mistake or a blunder")
        name, options = request.id, read_options(request)
        with self._locks[hash(name) % len(self._locks)]:
            match = self._loaded(name)
            if request.step != _step(match):
                raise ServiceError(StatusCode.ABORTED, "the match has moved on meanwhile", "step")
            if request.HasField("next_round"):
                return pb.AdvanceMatchResponse(match=self._kept(name, match.next_round()))
            if (move := read_move(request.move, "move")) not in match.view.legal_moves:
                raise invalid("move", "that is not one of your legal moves")
            tutored = match.assuming(**options).with_tutor(_TUTORS[request.tutor])
            if verdict := tutored.objection(move):
                unchanged = _write_match(name, match)
                return pb.AdvanceMatchResponse(match=unchanged, objection=write_verdict(verdict))
            return pb.AdvanceMatchResponse(match=self._kept(name, match.play(move)))

    def _loaded(self, name: str) -> BotMatch:
        if name not in SavedMatches():
            raise ServiceError(StatusCode.NOT_FOUND, "this server has no such match", "id")
        with keeping("the match cannot be read"):
            return SavedMatches().load(name, self._solutions)

    def _kept(self, name: str, match: BotMatch) -> pb.Match:
        with keeping("the match cannot be saved"):
            SavedMatches().save(name, match)
        return _write_match(name, match)


def _step(match: BotMatch) -> int:
    return sum(len(view.events()) for view in match.views)


def _write_match(name: str, match: BotMatch) -> pb.Match:
    view = match.view
    has_moved = any(turn.seat == PERSON for turn in view.turns)
    return pb.Match(
        id=name,
        step=_step(match),
        scene=write_decision(view, len(match.views)),
        record_text=match.record,
        round_record_text=write_record(view) if has_moved else "",
        bot=_BOT_NUMBERS[match.rivals],
        assumed=write_rivals(match.assumed or coverage(view.game).default_rivals),
    )
