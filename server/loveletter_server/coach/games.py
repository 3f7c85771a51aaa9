"""A profile's saved games: listed, kept and deleted, and what they tell of their players."""

from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import DeletedError, MovedOnError, SavedGame, SavedGames
from loveletter.coach.profiles.progress import Period, reviews_of, standing_of, theme_of
from loveletter.coach.profiles.rivals import Rival, rivals_in, sightings_of
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
from loveletter.records import read_record
from loveletter_server.coach.following import MAX_HISTORY_BYTES
from loveletter_server.coach.matches import BOT_NUMBERS
from loveletter_server.coach.profiles import keeping
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2
from loveletter_server.v1.solver_pb2 import POLICY_UNSPECIFIED, Reputation
from loveletter_server.wire.messages import CARD_NUMBERS, blaming, write_game
from loveletter_server.wire.requests import MAX_REPUTATIONS, write_rivals

# --- A profile's saved games: listing and deleting any, and keeping those that are followed.

_PAGE = 20


def listed(request: coach_pb2.ListGamesRequest, games: SavedGames) -> coach_pb2.ListGamesResponse:
    if request.id:
        game = games.find(request.id)
        return coach_pb2.ListGamesResponse(games=[_write_game(game, game.steps)] if game else [])
    rest = [game for game in games.all() if game.is_match == request.matches][request.skip :]
    return coach_pb2.ListGamesResponse(games=map(_write_game, rest[:_PAGE]), more=len(rest[_PAGE:]))


def keep(request: coach_pb2.KeepGameRequest, games: SavedGames) -> coach_pb2.KeepGameResponse:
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
            return coach_pb2.KeepGameResponse(
                newer_record_text=newer.text, newer_history=newer.steps
            )
    return coach_pb2.KeepGameResponse()


def delete(request: coach_pb2.DeleteGameRequest, games: SavedGames) -> coach_pb2.DeleteGameResponse:
    with keeping("the game cannot be deleted"):
        games.delete(request.id)
    return coach_pb2.DeleteGameResponse()


def _write_game(game: SavedGame, history: bytes = b"") -> coach_pb2.SavedGame:
    try:
        return coach_pb2.SavedGame(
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
        return coach_pb2.SavedGame(id=game.name, saved_at=game.saved_at)


# --- `GetProgress` and `ListRivals`: what a profile's saved games tell.

_CATCH_UP_SECONDS = 2


def progress(
    request: coach_pb2.GetProgressRequest, profile: Profile, solutions: Solutions
) -> coach_pb2.GetProgressResponse:
    reviews = reviews_of(profile, solutions, _CATCH_UP_SECONDS * request.catch_up)
    total, periods, leaks = standing_of(reviews)
    response = coach_pb2.GetProgressResponse(
        total=total and _write_period(total),
        periods=map(_write_period, periods),
        pending=reviews.pending,
        left_out=reviews.faults,
    )
    for leak in leaks:
        card = CARD_NUMBERS[leak.card]
        response.leaks.add(card=card, text=leak.text, loss_pp=leak.loss_pp, theme=theme_of(leak))
    return response


def rivals(
    request: coach_pb2.ListRivalsRequest, profile: Profile, solutions: Solutions
) -> coach_pb2.ListRivalsResponse:
    sightings = sightings_of(profile, solutions, _CATCH_UP_SECONDS, but=request.except_game)
    known = map(_write_rival, rivals_in(sightings)[:MAX_REPUTATIONS])
    return coach_pb2.ListRivalsResponse(rivals=known, pending=sightings.pending)


def _write_period(period: Period) -> coach_pb2.GetProgressResponse.Period:
    start, end, rounds, decisions, means = period
    written = {
        name: coach_pb2.GetProgressResponse.Mean(**mean._asdict()) for name, mean in means.items()
    }
    return coach_pb2.GetProgressResponse.Period(
        start=start, end=end, rounds=rounds, decisions=decisions, **written
    )


def _write_rival(rival: Rival) -> coach_pb2.ListRivalsResponse.Rival:
    types = [Reputation.Type(name=name, probability=p) for name, p in rival.types.items()]
    return coach_pb2.ListRivalsResponse.Rival(
        reputation=Reputation(name=rival.name, types=types),
        rounds=rival.rounds,
        summary=rival.summary,
        tells=[tell.text for tell in rival.tells],
    )
