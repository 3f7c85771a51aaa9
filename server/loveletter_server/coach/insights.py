"""`GetProgress` and `ListRivals`: what a profile's saved games tell."""

from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.practice import theme_of
from loveletter.coach.profiles.reviews import reviews_of
from loveletter.coach.profiles.rivals import Rival, rivals_in, sightings_of
from loveletter.coach.profiles.standing import Period, standing_of
from loveletter.policies.solutions import Solutions
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.v1.solver_pb2 import Reputation
from loveletter_server.wire.messages import CARD_NUMBERS
from loveletter_server.wire.options import MAX_REPUTATIONS

_CATCH_UP_SECONDS = 2


def progress(
    request: pb.GetProgressRequest, profile: Profile, solutions: Solutions
) -> pb.GetProgressResponse:
    reviews = reviews_of(profile, solutions, _CATCH_UP_SECONDS * request.catch_up)
    total, periods, leaks = standing_of(reviews)
    response = pb.GetProgressResponse(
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
    request: pb.ListRivalsRequest, profile: Profile, solutions: Solutions
) -> pb.ListRivalsResponse:
    sightings = sightings_of(profile, solutions, _CATCH_UP_SECONDS, but=request.except_game)
    known = map(_write_rival, rivals_in(sightings)[:MAX_REPUTATIONS])
    return pb.ListRivalsResponse(rivals=known, pending=sightings.pending)


def _write_period(period: Period) -> pb.GetProgressResponse.Period:
    start, end, rounds, decisions, means = period
    written = {name: pb.GetProgressResponse.Mean(**mean._asdict()) for name, mean in means.items()}
    return pb.GetProgressResponse.Period(
        start=start, end=end, rounds=rounds, decisions=decisions, **written
    )


def _write_rival(rival: Rival) -> pb.ListRivalsResponse.Rival:
    types = [Reputation.Type(name=name, probability=p) for name, p in rival.types.items()]
    return pb.ListRivalsResponse.Rival(
        reputation=Reputation(name=rival.name, types=types),
        rounds=rival.rounds,
        summary=rival.summary,
        tells=[tell.text for tell in rival.tells],
    )
