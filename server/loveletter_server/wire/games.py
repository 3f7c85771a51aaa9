"""Games, set-ups and policies, to and from their messages."""

import functools
from collections.abc import Sequence
from typing import Literal

from loveletter.rules import (
    CLASSIC,
    EDITIONS,
    Card,
    Game,
    RoundLog,
    RuleError,
    Ties,
)
from loveletter.rules.wording import listed
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.blame import blaming
from loveletter_server.wire.cards import (
    read_card,
    read_cards,
)

_EDITION_NUMBERS = {e: pb.Edition.Value(f"EDITION_{name.upper()}") for name, e in EDITIONS.items()}
_EDITIONS = {pb.EDITION_UNSPECIFIED: CLASSIC} | {n: e for e, n in _EDITION_NUMBERS.items()}
_TIES_NUMBERS = {ties: pb.Ties.Value(f"TIES_{ties.name}") for ties in Ties}
_TIES = {pb.TIES_UNSPECIFIED: None} | {number: ties for ties, number in _TIES_NUMBERS.items()}
_game = functools.lru_cache(maxsize=64)(Game)


def read_game(game: pb.Game, path: str) -> Game:
    if game.edition not in _EDITIONS:
        raise invalid(f"{path}.edition", f"there is no edition {game.edition}")
    if game.ties not in _TIES:
        raise invalid(f"{path}.ties", f"there is no rule for ties {game.ties}")
    edition = _EDITIONS[game.edition]
    deck = _read_copies(game, f"{path}.copies") if game.copies else tuple(game.deck) or None
    face_up = game.face_up_count if game.HasField("face_up_count") else None
    goal = game.goal if game.HasField("goal") else None
    players = game.players or edition.usual_players
    try:
        return _game(edition, players, deck, face_up, _TIES[game.ties], goal)
    except RuleError as error:
        raise invalid(path, str(error)) from None


def write_game(game: Game) -> pb.Game:
    if game.edition not in _EDITION_NUMBERS:
        raise RuleError(f"the service has only the editions {listed(EDITIONS, 'and')}")
    house_rules = game.house_rules
    return pb.Game(
        edition=_EDITION_NUMBERS[game.edition],
        players=game.players,
        deck=game.deck,
        face_up_count=game.face_up,
        ties=_TIES_NUMBERS[game.ties] if "ties" in house_rules else pb.TIES_UNSPECIFIED,
        goal=game.goal if "goal" in house_rules else None,
    )


def read_set_up(game: Game, numbers: Sequence[pb.Card.ValueType], path: str) -> tuple[Card, ...]:
    with blaming(path):
        return RoundLog(game, face_up=read_cards(numbers, path)).face_up


def read_policy(number: pb.Policy.ValueType, path: str) -> Literal["table", "uniform", "counting"]:
    match number:
        case pb.POLICY_UNSPECIFIED | pb.POLICY_TABLE:
            return "table"
        case pb.POLICY_UNIFORM:
            return "uniform"
        case pb.POLICY_COUNTING:
            return "counting"
        case pb.POLICY_ADVISOR | pb.POLICY_CASUAL:
            raise invalid(path, "that bot plays in matches, and cannot be measured")
    raise invalid(path, f"there is no policy {number}")


def _read_copies(game: pb.Game, path: str) -> tuple[int, ...]:
    if game.deck:
        raise invalid(path, "give either `deck` or `copies`, not both")
    edition, copies = _EDITIONS[game.edition], dict[Card, int]()
    for index, each in enumerate(game.copies):
        card = read_card(each.card, f"{path}[{index}].card")
        if card in copies:
            raise invalid(f"{path}[{index}].card", f"the {card} is listed twice")
        copies[card] = each.count
    with blaming(path):
        return Game(edition, deck=copies, face_up=0).deck
