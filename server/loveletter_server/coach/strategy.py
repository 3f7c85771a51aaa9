"""`GetRanges` and `GetCribSheet`: the whole of a strategy, and the gist of it."""

from grpc import StatusCode

from loveletter.coach.crib.sheets import NoSheetError, crib_sheet
from loveletter.coach.ranges import ranges
from loveletter.engines.solutions import Solutions
from loveletter_server.errors import ServiceError
from loveletter_server.v1 import coach_pb2
from loveletter_server.wire.messages import CARD_NUMBERS, read_game, write_cards, write_move
from loveletter_server.wire.requests import ENGINE_NUMBERS, read_decision


def get_ranges(
    request: coach_pb2.GetRangesRequest, solutions: Solutions
) -> coach_pb2.GetRangesResponse:
    view, notes, _ = read_decision(request)
    found = ranges(view, solutions=solutions)
    response = coach_pb2.GetRangesResponse(
        hand=write_cards(found.hand),
        engine=ENGINE_NUMBERS[found.engine],
        standard_error=found.standard_error,
        notes=[*found.notes, *(f"Note: {note}." for note in notes)],
    )
    for hand, chance, mix in found.hands:
        moves = response.hands.add(hand=write_cards(hand), chance=chance).moves
        for move, text, probability in mix:
            moves.add(move=write_move(move), text=text, probability=probability)
    for seen in found.moves:
        belief = response.moves.add(
            move=seen.move and write_move(seen.move),
            text=seen.text,
            probability=seen.probability,
            is_legal=seen.is_legal,
        ).belief
        for card, probability in seen.belief.items():
            belief.add(card=CARD_NUMBERS[card], probability=probability)
    return response


def get_crib_sheet(request: coach_pb2.GetCribSheetRequest) -> coach_pb2.GetCribSheetResponse:
    try:
        sheet = crib_sheet(read_game(request.game, "game"))
    except NoSheetError as error:
        raise ServiceError(StatusCode.NOT_FOUND, str(error), "game") from None
    rules = (coach_pb2.GetCribSheetResponse.Rule(**rule._asdict()) for rule in sheet.rules)
    return coach_pb2.GetCribSheetResponse(title=sheet.title, rules=rules, notes=sheet.notes)
