"""What each method of `CoachService` does: a message in, a message out."""

from loveletter.coach.advice.verdicts import Verdict, judge
from loveletter.coach.play import rulebook
from loveletter.coach.profiles.games import SavedGames
from loveletter.policies.solutions import Solutions
from loveletter.records.lines import decoded
from loveletter.rules import View
from loveletter.rules.steps import Bet, Mark, Protect
from loveletter_server.coach import games, insights
from loveletter_server.coach.books import Books
from loveletter_server.coach.drills import add_drill, count_answer, next_drill
from loveletter_server.coach.following import follow
from loveletter_server.coach.matches import Matches, list_bots
from loveletter_server.coach.profiles import Profiles
from loveletter_server.coach.side_lines import play_side_line
from loveletter_server.errors import invalid
from loveletter_server.runtime.caller import Caller
from loveletter_server.solver.review import write_verdict
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.wire.histories import NO_HISTORY, from_record, from_view
from loveletter_server.wire.messages import CARD_NUMBERS, read_game, read_move
from loveletter_server.wire.options import read_options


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

    def get_rules(self, request: pb.GetRulesRequest, _: Caller) -> pb.GetRulesResponse:
        game = read_game(request.game, "game")
        response = pb.GetRulesResponse(
            summary=rulebook.summary(game),
            fine_print=rulebook.fine_print(game),
            tokens_to_win=game.tokens_to_win,
        )
        for card, copies in zip(game.cards, game.deck, strict=True):
            value, rule = game.value[card], f"{rulebook.rule_of(game, card)}."
            entry = response.cards.add(
                card=CARD_NUMBERS[card], name=card, value=value, copies=copies, rule=rule
            )
            does = game.action[card].has
            entry.protects, entry.marks, entry.bets = does(Protect), does(Mark), does(Bet)
        return response

    def follow_game(self, request: pb.FollowGameRequest, _: Caller) -> pb.FollowGameResponse:
        return follow(request)

    def judge_move(self, request: pb.JudgeMoveRequest, _: Caller) -> pb.JudgeMoveResponse:
        if request.HasField("view") == bool(request.record_text):
            raise invalid("record_text", NO_HISTORY)
        text = request.record_text
        view, notes, _field = from_record(text) if text else from_view(request.view)
        return pb.JudgeMoveResponse(decision=write_verdict(self._verdict(view, request), notes))

    def start_match(self, request: pb.StartMatchRequest, _: Caller) -> pb.StartMatchResponse:
        return pb.StartMatchResponse(
            match=self._matches.start(request, self._games(request.profile))
        )

    def get_match(self, request: pb.GetMatchRequest, _: Caller) -> pb.GetMatchResponse:
        return pb.GetMatchResponse(match=self._matches.get(request, self._games(request.profile)))

    def advance_match(self, request: pb.AdvanceMatchRequest, _: Caller) -> pb.AdvanceMatchResponse:
        return self._matches.advance(request, self._games(request.profile))

    def pose_drill(self, request: pb.PoseDrillRequest, _: Caller) -> pb.PoseDrillResponse:
        return next_drill(request, self._profiles.of(request.profile), self._solutions)

    def answer_drill(self, request: pb.AnswerDrillRequest, _: Caller) -> pb.AnswerDrillResponse:
        verdict = self._verdict(from_record(request.record_text).view, request)
        return pb.AnswerDrillResponse(
            decision=write_verdict(verdict),
            progress=count_answer(request, self._profiles.of(request.profile), verdict),
        )

    def get_book(self, request: pb.GetBookRequest, _: Caller) -> pb.GetBookResponse:
        return self._books.get(request)

    def list_bots(self, request: pb.ListBotsRequest, _: Caller) -> pb.ListBotsResponse:
        return list_bots(request, self._solutions)

    def play_side_line(self, request: pb.PlaySideLineRequest, _: Caller) -> pb.PlaySideLineResponse:
        return play_side_line(request, self._solutions)

    def add_drill(self, request: pb.AddDrillRequest, _: Caller) -> pb.AddDrillResponse:
        return add_drill(request, self._profiles.of(request.profile))

    def list_profiles(self, request: pb.ListProfilesRequest, _: Caller) -> pb.ListProfilesResponse:
        return self._profiles.listed()

    def create_profile(
        self, request: pb.CreateProfileRequest, _: Caller
    ) -> pb.CreateProfileResponse:
        return self._profiles.create(request)

    def open_profile(self, request: pb.OpenProfileRequest, _: Caller) -> pb.OpenProfileResponse:
        return self._profiles.open(request)

    def rename_profile(
        self, request: pb.RenameProfileRequest, _: Caller
    ) -> pb.RenameProfileResponse:
        return self._profiles.rename(request)

    def delete_profile(
        self, request: pb.DeleteProfileRequest, _: Caller
    ) -> pb.DeleteProfileResponse:
        return self._profiles.delete(request)

    def export_profile(
        self, request: pb.ExportProfileRequest, _: Caller
    ) -> pb.ExportProfileResponse:
        return self._profiles.export(request)

    def import_profile(
        self, request: pb.ImportProfileRequest, _: Caller
    ) -> pb.ImportProfileResponse:
        return self._profiles.take_in(request)

    def list_games(self, request: pb.ListGamesRequest, _: Caller) -> pb.ListGamesResponse:
        return games.listed(request, self._games(request.profile))

    def keep_game(self, request: pb.KeepGameRequest, _: Caller) -> pb.KeepGameResponse:
        return games.keep(request, self._games(request.profile))

    def delete_game(self, request: pb.DeleteGameRequest, _: Caller) -> pb.DeleteGameResponse:
        return games.delete(request, self._games(request.profile))

    def get_progress(self, request: pb.GetProgressRequest, _: Caller) -> pb.GetProgressResponse:
        return insights.progress(request, self._profiles.of(request.profile), self._solutions)

    def list_rivals(self, request: pb.ListRivalsRequest, _: Caller) -> pb.ListRivalsResponse:
        return insights.rivals(request, self._profiles.of(request.profile), self._solutions)

    def read_text(self, request: pb.ReadTextRequest, _: Caller) -> pb.ReadTextResponse:
        return pb.ReadTextResponse(**decoded(request.content)._asdict())

    def _games(self, profile: str) -> SavedGames:
        return SavedGames(self._profiles.of(profile))

    def _verdict(self, view: View, request: pb.JudgeMoveRequest | pb.AnswerDrillRequest) -> Verdict:
        if (move := read_move(request.move, "move", view)) not in view.legal_moves:
            raise invalid("move", f"that is not one of {view.name}'s legal moves")
        return judge(view, move, solutions=self._solutions, **read_options(request))
