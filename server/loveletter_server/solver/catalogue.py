"""The games that are served, as `GetSolution` describes them."""

from loveletter.exact import Bracket
from loveletter.rules import Game
from loveletter.tables.catalogue import Catalogue, ExactEntry, SampledEntry
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.messages import write_cards, write_game


def write_catalogue(catalogue: Catalogue) -> dict[Game, pb.GetSolutionResponse]:
    exact = {entry.game: _exact(entry) for entry in catalogue.exact}
    whole = {entry.game for entry in catalogue.exact if entry.certificate}
    return exact | {it.game: _sampled(it) for it in catalogue.sampled if it.game not in whole}


def write_bracket(bracket: Bracket, exact: bool) -> pb.Certificate:
    lower, upper = bracket
    return pb.Certificate(
        exploitability_pp=bracket.exploitability_pp,
        exact=exact,
        is_upper_bound=not exact,
        lower=lower,
        upper=upper,
    )


def _exact(entry: ExactEntry) -> pb.GetSolutionResponse:
    solution = pb.Solution(
        game=write_game(entry.game),
        engine=pb.ENGINE_EXACT,
        certificate=write_bracket(entry.certificate, entry.exact) if entry.certificate else None,
        complete=entry.certificate is not None,
    )
    tables = [
        pb.Table(
            face_up=write_cards(set_up.face_up),
            probability=set_up.probability,
            certificate=write_bracket(set_up.certificate, set_up.exact),
            digest=set_up.digest,
        )
        for set_up in entry.set_ups
    ]
    return pb.GetSolutionResponse(solution=solution, tables=tables)


def _sampled(entry: SampledEntry) -> pb.GetSolutionResponse:
    solution = pb.Solution(game=write_game(entry.game), engine=pb.ENGINE_SAMPLED, complete=True)
    table = pb.Table(probability=1, digest=entry.digest)
    return pb.GetSolutionResponse(solution=solution, tables=[table])
