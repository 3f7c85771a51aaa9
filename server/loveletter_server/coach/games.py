"""A profile's saved games: listing and deleting any, and keeping those that are followed."""

from loveletter.coach.play.saved import MovedOnError
from loveletter.coach.profiles.games import SavedGame, delete_game, require_room, saved_games
from loveletter.errors import LoveLetterError
from loveletter.records import read_record
from loveletter.records.lines import decoded
from loveletter_server.coach.file_errors import keeping
from loveletter_server.coach.matches import BOT_NUMBERS
from loveletter_server.coach.profiles import profile_named
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.v1.solver_pb2 import POLICY_UNSPECIFIED
from loveletter_server.wire.messages import blaming, write_game
from loveletter_server.wire.options import write_rivals

_PAGE = 20


def listed(request: pb.ListGamesRequest) -> pb.ListGamesResponse:
    games = [
        game
        for game in saved_games(profile_named(request.profile))
        if (game.name == request.id if request.id else game.is_match == request.matches)
    ][request.skip :]
    return pb.ListGamesResponse(games=map(_write_game, games[:_PAGE]), more=len(games[_PAGE:]))


def keep(request: pb.KeepGameRequest) -> pb.KeepGameResponse:
    profile = profile_named(request.profile)
    with blaming("id"):
        is_new = not profile.games.record_path(request.id).exists()
    with blaming("record_text"):
        read_record(request.record_text)
    with keeping("the game cannot be saved"):
        if is_new:
            require_room(profile)
        try:
            profile.games.save_record(request.id, request.record_text, after=request.before)
        except MovedOnError:
            newer = decoded(profile.games.read_record(request.id))
            return pb.KeepGameResponse(newer_record_text=newer)
    return pb.KeepGameResponse()


def delete(request: pb.DeleteGameRequest) -> pb.DeleteGameResponse:
    profile = profile_named(request.profile)
    with keeping("the game cannot be deleted"):
        delete_game(profile, request.id)
    return pb.DeleteGameResponse()


def _write_game(game: SavedGame) -> pb.SavedGame:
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
        )
    except LoveLetterError:  # It is listed all the same, so that it can be deleted.
        return pb.SavedGame(id=game.name, saved_at=game.saved_at)
