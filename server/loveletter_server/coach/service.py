"""What each method of `CoachService` does: a message in, a message out."""

from loveletter.coach.advice.verdicts import Verdict, judge
from loveletter.coach.play import rulebook
from loveletter.coach.profiles.games import SavedGames
from loveletter.engines.solutions import Solutions
from loveletter.records.lines import decoded
from loveletter.rules import View
from loveletter.rules.steps import Bet, Mark, Protect
from loveletter_server.coach import games, strategy
from loveletter_server.coach.books import Books
from loveletter_server.coach.drills import add_drill, count_answer, next_drill
from loveletter_server.coach.following import follow
from loveletter_server.coach.matches import Matches, list_bots, play_side_line
from loveletter_server.coach.profiles import Profiles
from loveletter_server.errors import invalid
from loveletter_server.runtime.gate import Caller
from loveletter_server.solver.review import write_verdict
from loveletter_server.v1 import coach_pb2
from loveletter_server.wire.messages import CARD_NUMBERS, read_game, read_move
from loveletter_server.wire.requests import (
    NO_HISTORY,
    from_record,
    from_view,
    read_effort,
    read_options,
)


class Coach:
    """Call it inside `Gate.admit`, which turns whatever it raises into a `ServiceError`."""

    def __init__(
        self,
        solutions: Solutions,
        *,
        is_local: bool = False,
    ) -> None:
        self._profiles = Profiles(is_local)
        self._solutions = solutions
        self._matches = Matches(solutions)
        self._books = Books(solutions)

    def get_rules(
        self, request: coach_pb2.GetRulesRequest, _: Caller
    ) -> coach_pb2.GetRulesResponse:
        game = read_game(request.game, "game")
        response = coach_pb2.GetRulesResponse(
            title=rulebook.title_of(game),
            caveat=rulebook.caveat(game),
            summary=rulebook.summary(game),
            fine_print=rulebook.fine_print(game),
            tokens_to_win=game.goal,
        )
        for card, copies in zip(game.cards, game.deck, strict=True):
            value, rule = game.value[card], f"{rulebook.rule_of(game, card)}."
            entry = response.cards.add(
                card=CARD_NUMBERS[card], name=card, value=value, copies=copies, rule=rule
            )
            does = game.action[card].has
            entry.protects, entry.marks, entry.bets = does(Protect), does(Mark), does(Bet)
        return response

    def follow_game(
        self, request: coach_pb2.FollowGameRequest, _: Caller
    ) -> coach_pb2.FollowGameResponse:
        return follow(request)

    def judge_move(
        self, request: coach_pb2.JudgeMoveRequest, _: Caller
    ) -> coach_pb2.JudgeMoveResponse:
        if request.HasField("view") == bool(request.record_text):
            raise invalid("record_text", NO_HISTORY)
        text = request.record_text
        view, notes, _field = from_record(text) if text else from_view(request.view)
        effort, capped = read_effort(request)
        verdict = self._verdict(view, request, effort)
        return coach_pb2.JudgeMoveResponse(decision=write_verdict(verdict, notes + capped))

    def start_match(
        self, request: coach_pb2.StartMatchRequest, _: Caller
    ) -> coach_pb2.StartMatchResponse:
        return coach_pb2.StartMatchResponse(
            match=self._matches.start(request, self._games(request.profile))
        )

    def get_match(
        self, request: coach_pb2.GetMatchRequest, _: Caller
    ) -> coach_pb2.GetMatchResponse:
        return coach_pb2.GetMatchResponse(
            match=self._matches.get(request, self._games(request.profile))
        )

    def advance_match(
        self, request: coach_pb2.AdvanceMatchRequest, _: Caller
    ) -> coach_pb2.AdvanceMatchResponse:
        return self._matches.advance(request, self._games(request.profile))

    def pose_drill(
        self, request: coach_pb2.PoseDrillRequest, _: Caller
    ) -> coach_pb2.PoseDrillResponse:
        return next_drill(request, self._profiles.of(request.profile), self._solutions)

    def answer_drill(
        self, request: coach_pb2.AnswerDrillRequest, _: Caller
    ) -> coach_pb2.AnswerDrillResponse:
        verdict = self._verdict(from_record(request.record_text).view, request)
        return coach_pb2.AnswerDrillResponse(
            decision=write_verdict(verdict),
            progress=count_answer(request, self._profiles.of(request.profile), verdict),
        )

    def get_book(self, request: coach_pb2.GetBookRequest, _: Caller) -> coach_pb2.GetBookResponse:
        return self._books.get(request)

    def get_ranges(
        self, request: coach_pb2.GetRangesRequest, _: Caller
    ) -> coach_pb2.GetRangesResponse:
        return strategy.get_ranges(request, self._solutions)

    def get_crib_sheet(
        self, request: coach_pb2.GetCribSheetRequest, _: Caller
    ) -> coach_pb2.GetCribSheetResponse:
        return strategy.get_crib_sheet(request)

    def list_bots(
        self, request: coach_pb2.ListBotsRequest, _: Caller
    ) -> coach_pb2.ListBotsResponse:
        return list_bots(request, self._solutions)

    def play_side_line(
        self, request: coach_pb2.PlaySideLineRequest, _: Caller
    ) -> coach_pb2.PlaySideLineResponse:
        return play_side_line(request, self._solutions)

    def add_drill(
        self, request: coach_pb2.AddDrillRequest, _: Caller
    ) -> coach_pb2.AddDrillResponse:
        return add_drill(request, self._profiles.of(request.profile))

    def list_profiles(
        self, request: coach_pb2.ListProfilesRequest, _: Caller
    ) -> coach_pb2.ListProfilesResponse:
        return self._profiles.listed()

    def create_profile(
        self, request: coach_pb2.CreateProfileRequest, _: Caller
    ) -> coach_pb2.CreateProfileResponse:
        return self._profiles.create(request)

    def open_profile(
        self, request: coach_pb2.OpenProfileRequest, _: Caller
    ) -> coach_pb2.OpenProfileResponse:
        return self._profiles.open(request)

    def rename_profile(
        self, request: coach_pb2.RenameProfileRequest, _: Caller
    ) -> coach_pb2.RenameProfileResponse:
        return self._profiles.rename(request)

    def delete_profile(
        self, request: coach_pb2.DeleteProfileRequest, _: Caller
    ) -> coach_pb2.DeleteProfileResponse:
        return self._profiles.delete(request)

    def export_profile(
        self, request: coach_pb2.ExportProfileRequest, _: Caller
    ) -> coach_pb2.ExportProfileResponse:
        return self._profiles.export(request)

    def import_profile(
        self, request: coach_pb2.ImportProfileRequest, _: Caller
    ) -> coach_pb2.ImportProfileResponse:
        return self._profiles.take_in(request)

    def list_games(
        self, request: coach_pb2.ListGamesRequest, _: Caller
    ) -> coach_pb2.ListGamesResponse:
        return games.listed(request, self._games(request.profile))

    def keep_game(
        self, request: coach_pb2.KeepGameRequest, _: Caller
    ) -> coach_pb2.KeepGameResponse:
        return games.keep(request, self._games(request.profile))

    def delete_game(
        self, request: coach_pb2.DeleteGameRequest, _: Caller
    ) -> coach_pb2.DeleteGameResponse:
        return games.delete(request, self._games(request.profile))

    def get_progress(
        self, request: coach_pb2.GetProgressRequest, _: Caller
    ) -> coach_pb2.GetProgressResponse:
        return games.progress(request, self._profiles.of(request.profile), self._solutions)

    def list_rivals(
        self, request: coach_pb2.ListRivalsRequest, _: Caller
    ) -> coach_pb2.ListRivalsResponse:
        return games.rivals(request, self._profiles.of(request.profile), self._solutions)

    def read_text(
        self, request: coach_pb2.ReadTextRequest, _: Caller
    ) -> coach_pb2.ReadTextResponse:
        return coach_pb2.ReadTextResponse(**decoded(request.content)._asdict())

    def _games(self, profile: str) -> SavedGames:
        return SavedGames(self._profiles.of(profile))

    def _verdict(
        self,
        view: View,
        request: coach_pb2.JudgeMoveRequest | coach_pb2.AnswerDrillRequest,
        effort: float = 1,
    ) -> Verdict:
        if (move := read_move(request.move, "move", view)) not in view.legal_moves:
            raise invalid("move", f"that is not one of {view.name}'s legal moves")
        return judge(view, move, solutions=self._solutions, effort=effort, **read_options(request))
