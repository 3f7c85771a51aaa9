"""`GetBook`. A book that is not on the shelf takes seconds, so few are worked out at once."""

import contextlib
import threading
from collections.abc import Iterator
from itertools import combinations

from grpc import StatusCode

from loveletter.coach.book.openings import (
    BookMove,
    Opening,
    Share,
    opening_book,
    opening_view,
    sampled_match_odds,
)
from loveletter.coach.book.shelf import stored_book
from loveletter.coach.play.bot_match import names_with
from loveletter.engines.analysis import Rivals
from loveletter.engines.cache import Cache
from loveletter.engines.exact import ExactSolution
from loveletter.engines.match_odds import MatchOdds, Score
from loveletter.engines.solutions import Solutions
from loveletter.records import write_record
from loveletter.rules import Card, Game, View
from loveletter.rules.game import checked_tokens
from loveletter.rules.moves import without
from loveletter.rules.wording import YOU
from loveletter_server.errors import ServiceError
from loveletter_server.v1 import coach_pb2
from loveletter_server.wire.messages import blaming, read_game, read_set_up, write_cards, write_move
from loveletter_server.wire.requests import RIVALS_NUMBERS, read_effort, read_options

_AT_ONCE = 2
_CACHE_BYTES = 8_000_000
_ODDS_BYTES = 1_000_000  # roughly, in a game with many scores


class Books:
    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions
        self._cache, self._working = Cache(_CACHE_BYTES), threading.Semaphore(_AT_ONCE)

    def get(self, request: coach_pb2.GetBookRequest) -> coach_pb2.GetBookResponse:
        game = read_game(request.game, "game")
        face_up = read_set_up(game, request.face_up, "face_up")
        if request.tokens:
            with blaming("tokens"):
                score = checked_tokens(game, request.tokens)
            return _with_odds(coach_pb2.GetBookResponse(), self._match_odds(game), score)
        if request.moves_only:
            return coach_pb2.GetBookResponse(openings=self._stored_openings(game, face_up))
        options, (effort, capped) = read_options(request), read_effort(request)
        rivals = options["rivals"] or self._solutions.coverage(game).default_rivals
        key = game, face_up, rivals, options["search"] is not False, effort

        def work_out() -> tuple[coach_pb2.GetBookResponse, int]:
            book = self._book(*key)
            return book, book.ByteSize()

        response = coach_pb2.GetBookResponse(notes=capped)
        response.MergeFrom(self._cache.get(key, work_out))
        return response

    def _stored_openings(
        self, game: Game, face_up: tuple[Card, ...]
    ) -> Iterator[coach_pb2.GetBookResponse.Opening]:
        solution, names = self._solutions.for_game(game), names_with(YOU, game)
        rest = game.sorted(without(game.all_cards, *face_up))
        for hand in dict.fromkeys(combinations(rest, 2)):
            if (view := opening_view(game, face_up, hand, names)).legal_moves:
                mix = sorted(solution.choose(view).items(), key=lambda item: -item[1])
                moves = tuple(BookMove(move, "", share) for move, share in mix)
                yield _write_opening(Opening(hand, 0, moves, Share(0)), view)

    def _book(
        self, game: Game, face_up: tuple[Card, ...], rivals: Rivals, search: bool, effort: float
    ) -> coach_pb2.GetBookResponse:
        solutions, names = self._solutions, names_with(YOU, game)
        if not (book := stored_book(game, face_up, solutions, rivals, search, effort)):
            with self._turn():
                book = opening_book(
                    game, face_up, solutions=solutions, rivals=rivals, search=search, effort=effort
                )
        response = coach_pb2.GetBookResponse(
            openings=[
                _write_opening(each, opening_view(game, face_up, each.hand, names))
                for each in book.openings
            ],
            seats=[share.win for share in book.seats],
            rivals=RIVALS_NUMBERS[book.rivals],
            searched=book.searched,
            effort=book.effort,
            certified=solutions.coverage(game).has_certificate and not book.searched,
        )
        return _with_odds(response, self._match_odds(game, book.match_odds))

    def _match_odds(self, game: Game, found: MatchOdds | None = None) -> MatchOdds | None:
        if isinstance(solution := self._solutions.for_game(game), ExactSolution):
            return found or solution.match_odds

        def work_out() -> tuple[MatchOdds, int]:
            book = None if found else stored_book(game, (), self._solutions)
            if odds := found or (book and book.match_odds):
                return odds, _ODDS_BYTES
            with self._turn():
                return sampled_match_odds(solution), _ODDS_BYTES

        return self._cache.get(game, work_out)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._working.acquire(blocking=False):
            message = "other books are being worked out: try again in a moment"
            raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)
        try:
            yield
        finally:
            self._working.release()


def _with_odds(
    response: coach_pb2.GetBookResponse, odds: MatchOdds | None, score: Score | None = None
) -> coach_pb2.GetBookResponse:
    if odds:
        for each in odds.shares if score is None else [score]:
            response.match_odds.add(tokens=each, win=odds.shares[each])
        if odds.standard_error is not None:
            response.match_standard_error = odds.standard_error
    return response


def _write_opening(opening: Opening, view: View) -> coach_pb2.GetBookResponse.Opening:
    moves = [
        coach_pb2.GetBookResponse.BookMove(
            move=write_move(move), text=move.text(view.names), probability=probability
        )
        for move, _, probability in opening.moves
    ]
    return coach_pb2.GetBookResponse.Opening(
        hand=write_cards(opening.hand),
        probability=opening.chance,
        win=opening.share.win,
        standard_error=opening.share.standard_error,
        moves=moves,
        record_text=write_record(view),
    )
