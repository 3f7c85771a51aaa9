"""Matches against bots. Each call reads its match from disk, so a restart loses none."""

from grpc import StatusCode

from loveletter.coach.advice.verdicts import THRESHOLDS_PP
from loveletter.coach.play.bot_match import PERSON, RIVALS, BotMatch, SideLine, has_moved
from loveletter.coach.play.ladder import ladder
from loveletter.coach.play.story import match_result
from loveletter.coach.profiles.games import MovedOnError, SavedGames
from loveletter.coach.wording import listed
from loveletter.engines.analysis import require_decision
from loveletter.engines.solutions import Solutions
from loveletter.records import RecordError, write_record
from loveletter.rules import RuleError
from loveletter.rules.wording import YOU
from loveletter_server.coach.profiles import keeping
from loveletter_server.coach.scenes import write_decision
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.solver.review import write_verdict
from loveletter_server.v1 import coach_pb2, solver_pb2
from loveletter_server.wire.messages import blaming, read_game, read_move
from loveletter_server.wire.requests import from_record, read_options, write_rivals

# --- `PlaySideLine`. The caller holds the whole line, so the server keeps nothing.


def play_side_line(
    request: coach_pb2.PlaySideLineRequest, solutions: Solutions
) -> coach_pb2.PlaySideLineResponse:
    start = from_record(request.record_text).view
    with blaming("record_text"):
        require_decision(start)
    with blaming("steps"):
        line = SideLine.open(start, request.seed, request.steps)
    if request.HasField("move"):
        if (move := read_move(request.move, "move", line.view)) not in line.view.legal_moves:
            raise invalid("move", "that is not one of your legal moves")
        line = line.play(move, solutions)
    view = line.view
    return coach_pb2.PlaySideLineResponse(
        steps=line.steps, scene=write_decision(view), record_text=write_record(view)
    )


# --- Matches against bots. Each call reads its match from disk, so a restart loses none.

_TUTORS = {solver_pb2.GRADE_UNSPECIFIED: None} | {
    solver_pb2.Grade.Value(f"GRADE_{grade.name}"): grade for grade in THRESHOLDS_PP
}
BOT_NUMBERS = {bot: solver_pb2.Policy.Value(f"POLICY_{bot.upper()}") for bot in RIVALS}
_BOTS = {solver_pb2.POLICY_UNSPECIFIED: None} | {n: bot for bot, n in BOT_NUMBERS.items()}


class Matches:
    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions

    def start(self, request: coach_pb2.StartMatchRequest, games: SavedGames) -> coach_pb2.Match:
        if request.rivals not in _BOTS:
            raise invalid("rivals", f"there is no policy {request.rivals}")
        game, rivals = read_game(request.game, "game"), _BOTS[request.rivals]
        try:
            name = request.name.strip() or YOU
            match = BotMatch.start(game, name=name, rivals=rivals, solutions=self._solutions)
        except (RuleError, RecordError) as error:
            raise invalid("name", str(error)) from None
        return _kept(games, games.new_name(), match)

    def get(self, request: coach_pb2.GetMatchRequest, games: SavedGames) -> coach_pb2.Match:
        return _write_match(request.id, self._loaded(games, request.id))

    def advance(
        self, request: coach_pb2.AdvanceMatchRequest, games: SavedGames
    ) -> coach_pb2.AdvanceMatchResponse:
        if request.tutor not in _TUTORS:
            raise invalid("tutor", "the tutor stops at an inaccuracy, a mistake or a blunder")
        name, options = request.id, read_options(request)
        match = self._loaded(games, name)
        if request.step != _step(match):
            raise _moved_on()
        if request.HasField("next_round"):
            return coach_pb2.AdvanceMatchResponse(
                match=_kept(games, name, match.next_round(), match)
            )
        if (move := read_move(request.move, "move", match.view)) not in match.view.legal_moves:
            raise invalid("move", "that is not one of your legal moves")
        tutored = match.assuming(**options).with_tutor(_TUTORS[request.tutor])
        if verdict := tutored.objection(move):
            unchanged = _write_match(name, match)
            return coach_pb2.AdvanceMatchResponse(match=unchanged, objection=write_verdict(verdict))
        return coach_pb2.AdvanceMatchResponse(match=_kept(games, name, match.play(move), match))

    def _loaded(self, games: SavedGames, name: str) -> BotMatch:
        if not ((game := games.find(name)) and game.is_match):
            raise ServiceError(StatusCode.NOT_FOUND, "this profile has no such match", "id")
        with keeping("the match cannot be read"):
            return games.load(name, self._solutions)


def list_bots(
    request: coach_pb2.ListBotsRequest, solutions: Solutions
) -> coach_pb2.ListBotsResponse:
    game, response = read_game(request.game, "game"), coach_pb2.ListBotsResponse()
    for rung in ladder(game, solutions):
        response.bots.add(
            policy=BOT_NUMBERS[rung.bot],
            label=rung.label,
            description=rung.description,
            win=rung.win,
            standard_error=rung.standard_error,
        )
    return response


def _kept(
    games: SavedGames, name: str, match: BotMatch, after: BotMatch | None = None
) -> coach_pb2.Match:
    try:
        with keeping("the match cannot be saved"):
            games.save(name, match, after=after)
    except MovedOnError:
        raise _moved_on() from None
    return _write_match(name, match)


def _moved_on() -> ServiceError:
    return ServiceError(StatusCode.ABORTED, "the match has moved on meanwhile", "step")


def _step(match: BotMatch) -> int:
    play_off = [match.view] * match.is_play_off
    return sum(len(view.events()) for view in (*match.views, *play_off))


def _write_scene(match: BotMatch) -> coach_pb2.Scene:
    """A round's own scene cannot tell how a play-off leaves the match."""
    scene, names = write_decision(match.view, len(match.views)), match.views[0].names
    goal = match.views[0].game.goal
    for player in scene.players:
        player.won_match = names.index(player.name) in match.winners
    scene.is_play_off = match.is_play_off and match.view != match.views[-1]
    if match.is_play_off and match.is_over:
        scene.result = match_result(names, match.winners, PERSON, by_play_off=True)
        if not scene.is_play_off:  # The bots played it, and the table is the round before's.
            finalists = listed(n for n, had in zip(names, match.tokens, strict=True) if had >= goal)
            scene.ending = (
                f"{finalists} reached the goal together, and played it off out of your sight."
            )
    return scene


def _write_match(name: str, match: BotMatch) -> coach_pb2.Match:
    view = match.view
    is_in_play_off = match.is_play_off and not match.is_over
    return coach_pb2.Match(
        id=name,
        step=_step(match),
        scene=_write_scene(match),
        record_text=write_record(view) if is_in_play_off else match.record,
        round_record_text=write_record(view) if has_moved(view) and not match.is_play_off else "",
        bot=BOT_NUMBERS[match.rivals],
        assumed=write_rivals(match.assumed or match.solutions.coverage(view.game).default_rivals),
    )
