"""A profile's saved games: listing and deleting any, and keeping those that are followed."""

from loveletter.coach.profiles.games import DeletedError, MovedOnError, SavedGame, SavedGames
from loveletter.errors import LoveLetterError
from loveletter.records import read_record
from loveletter_server.coach.following import MAX_HISTORY_BYTES
from loveletter_server.coach.matches import BOT_NUMBERS
from loveletter_server.coach.profiles import keeping
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.v1.solver_pb2 import POLICY_UNSPECIFIED
from loveletter_server.wire.messages import blaming, write_game
from loveletter_server.wire.options import write_rivals

_PAGE = 20


def listed(request: pb.ListGamesRequest, games: SavedGames) -> pb.ListGamesResponse:
    if request.id:
        game = games.find(request.id)
        return pb.ListGamesResponse(games=[_write_game(game, game.steps)] if game else [])
    rest = [game for game in games.all() if game.is_match == request.matches][request.skip :]
    return pb.ListGamesResponse(games=map(_write_game, rest[:_PAGE]), more=len(rest[_PAGE:]))


def keep(request: pb.KeepGameRequest, games: SavedGames) -> pb.KeepGameResponse:
    name, text, steps = request.id, request.record_text, request.history
    with blaming("record_text"):
        read_record(text)
    if len(steps) > MAX_HISTORY_BYTES:
        raise invalid("history", f"it has at most {MAX_HISTORY_BYTES // 1024} KiB")
    with keeping("the game cannot be saved"):
        try:
            games.save_record(name, text, after=request.before, steps=steps)
        except MovedOnError:
            if not (newer := games.find(name)):
                raise DeletedError("this game has been deleted") from None
            return pb.KeepGameResponse(newer_record_text=newer.text, newer_history=newer.steps)
    return pb.KeepGameResponse()


def delete(request: pb.DeleteGameRequest, games: SavedGames) -> pb.DeleteGameResponse:
    with keeping("the game cannot be deleted"):
        games.delete(request.id)
    return pb.DeleteGameResponse()


def _write_game(game: SavedGame, history: bytes = b"") -> pb.SavedGame:
    try:
        return pb.SavedGame(
            id=game.name,
            saved_at=game.saved_at,
            record_text=game.text,
            game=write_game(game.record.game),
            score=game.score,
            state=game.state,
            bot=BOT_NUMBERS.get(game.bot or "", POLICY_UNSPECIFIED),
            assumed=write_rivals(game.assumed),
            history=history,
        )
    except LoveLetterError:  # It is listed all the same, so that it can be deleted.
        return pb.SavedGame(id=game.name, saved_at=game.saved_at)
