"""`GetBook`. A sampled book takes seconds, so few are worked out at once, and each is kept."""

import threading
from collections.abc import Callable, Iterator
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
from loveletter.coach.play.bot_match import names_with
from loveletter.policies.cache import Cache
from loveletter.policies.coverage import coverage
from loveletter.policies.match_odds import MatchOdds, odds_from_share
from loveletter.policies.rivals import Rivals
from loveletter.policies.solutions import Solutions
from loveletter.records import write_record
from loveletter.records.words import YOU
from loveletter.rules import Card, Game, View
from loveletter.rules.moves import without
from loveletter_server.errors import ServiceError
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.v1.solver_pb2 import Certificate
from loveletter_server.wire.messages import read_game, read_set_up, write_cards, write_move
from loveletter_server.wire.options import RIVALS_NUMBERS, read_options

_AT_ONCE = 2
_CACHE_BYTES = 8_000_000


class Books:
    def __init__(
        self, solutions: Solutions, certificate: Callable[[Game], Certificate | None]
    ) -> None:
        self._solutions, self._certificate = solutions, certificate
        self._cache, self._working = Cache(_CACHE_BYTES), threading.Semaphore(_AT_ONCE)

    def get(self, request: pb.GetBookRequest) -> pb.GetBookResponse:
        game = read_game(request.game, "game")
        face_up = read_set_up(game, request.face_up, "face_up")
        if request.moves_only:
            return pb.GetBookResponse(openings=self._stored_openings(game, face_up))
        options = read_options(request)
        rivals = options["rivals"] or coverage(game).default_rivals
        key = game, face_up, rivals, options["search"] is not False

        def work_out() -> tuple[pb.GetBookResponse, int]:
            if not self._working.acquire(blocking=False):
                message = "other books are being worked out: try again in a moment"
                raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, message)
            try:
                book = self._book(*key)
            finally:
                self._working.release()
            return book, book.ByteSize()

        return self._cache.get(key, work_out)

    def _stored_openings(
        self, game: Game, face_up: tuple[Card, ...]
    ) -> Iterator[pb.GetBookResponse.Opening]:
        solution, names = self._solutions.for_game(game), names_with(YOU, game)
        rest = game.sorted(without(game.all_cards, *face_up))
        for hand in dict.fromkeys(combinations(rest, 2)):
            if (view := opening_view(game, face_up, hand, names)).legal_moves:
                mix = sorted(solution.choose(view).items(), key=lambda item: -item[1])
                moves = tuple(BookMove(move, "", share) for move, share in mix)
                yield _write_opening(Opening(hand, 0, moves, Share(0)), view)

    def _book(
        self, game: Game, face_up: tuple[Card, ...], rivals: Rivals, search: bool
    ) -> pb.GetBookResponse:
        book = opening_book(game, face_up, solutions=self._solutions, rivals=rivals, search=search)
        names = names_with(YOU, game)
        has_certificate = coverage(game).has_certificate
        odds = (None if has_certificate else book.match_odds) or self._match_odds(game)
        return pb.GetBookResponse(
            openings=[
                _write_opening(each, opening_view(game, face_up, each.hand, names))
                for each in book.openings
            ],
            seats=[share.win for share in book.seats],
            match_odds=[
                pb.GetBookResponse.Standing(tokens=tokens, win=shares)
                for tokens, shares in (odds.shares.items() if odds else ())
            ],
            match_standard_error=odds.standard_error if odds else None,
            rivals=RIVALS_NUMBERS[book.rivals],
            searched=book.searched,
            certified=has_certificate and not book.searched,
        )

    def _match_odds(self, game: Game) -> MatchOdds | None:
        if not coverage(game).has_certificate:
            return sampled_match_odds(self._solutions.for_game(game))
        bracket = self._certificate(game)
        return odds_from_share(game, (bracket.lower + bracket.upper) / 2) if bracket else None


def _write_opening(opening: Opening, view: View) -> pb.GetBookResponse.Opening:
    moves = [
        pb.GetBookResponse.BookMove(
            move=write_move(move), text=move.text(view.names), probability=probability
        )
        for move, _, probability in opening.moves
    ]
    return pb.GetBookResponse.Opening(
        hand=write_cards(opening.hand),
        probability=opening.chance,
        win=opening.share.win,
        standard_error=opening.share.standard_error,
        moves=moves,
        record_text=write_record(view),
    )
