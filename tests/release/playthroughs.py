"""The order of legal moves, and all that OpenSpiel shows of a round."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.observation import make_observation

import loveletter.openspiel  # noqa: F401 (it registers the game)
from loveletter import Card, Game, Position, Round

GAMES = [
    "python_love_letter",
    "python_love_letter(deck=2_1_1_0_1_0_0_1,face_up=1)",
    "python_love_letter(players=3)",
    "python_love_letter(players=4)",
    *(f"python_love_letter(edition=second,players={players})" for players in range(2, 7)),
    *(f"python_love_letter(edition={name},players=3)" for name in ("hobbit", "batman", "kanai")),
    "python_love_letter(edition=premium)",
]
_RECALL = pyspiel.IIGObservationType(perfect_recall=True)


def legal_moves() -> dict[str, str]:
    """For every hand in the middle seat of three, a Chancellor's returns, and a `Position`."""
    found = {}
    for game in (Game("classic", 3), Game("2019", 3)):
        for hand in product(game.cards, repeat=2):
            if hand[0] != hand[1] or game.deck[game.index[hand[0]]] > 1:
                round = _holding(game, *hand)
                assert round.legal_moves == round.view(1).legal_moves
                key = f"{game.edition.name}: {', '.join(game.sorted(hand))}"
                # The order in which the two cards came makes no difference.
                assert found.setdefault(key, _texts(round)) == _texts(round)
    for drawn in product((Card.SPY, Card.BARON), (Card.BARON, Card.PRINCESS)):
        round = _holding(Game("2019", 3), Card.KING, Card.CHANCELLOR)
        round = round.apply(round.legal_moves[0]).deal(drawn[0]).deal(drawn[1])
        found[f"Chancellor: King, {', '.join(drawn)}"] = _texts(round)
    cards = frozenset(Game().cards)
    position = Position(dict.fromkeys(cards, 1), cards, cards, False, True, 0)
    moves = position.legal_moves((Card.GUARD, Card.PRINCE))
    return found | {"Position: Guard, Prince": "; ".join(m.text(("me", "rival")) for m in moves)}


def describe(name: str, histories: Iterable[list[int]]) -> dict[str, Any]:
    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    actions = [state.action_to_string(0, action) for action in range(game.num_distinct_actions())]
    return {
        "actions": f"{len(actions)}, {_digest(actions)}",
        "limits": [game.max_game_length(), game.min_utility(), game.max_utility()],
        "pieces": [
            ", ".join(f"{piece} {tensor.shape}" for piece, tensor in observation.dict.items())
            for observation in (make_observation(game, _RECALL), make_observation(game))
        ],
        "playthroughs": [_playthrough(game, history) for history in histories],
    }


def _playthrough(game: Any, history: list[int]) -> dict[str, Any]:
    """A line for each step, which ends with a digest of all that can be seen after it."""
    state, steps = game.new_initial_state(), []
    for action in history:
        text = state.action_to_string(state.current_player(), action)
        state.apply_action(action)
        steps.append(f"{action} {text} {_digest([*_sights(state)])}")
    return {
        "steps": steps,
        "information_state": state.information_state_string(0),
        "observation": state.observation_string(0),
        "returns": state.returns(),
    }


def _sights(state: Any) -> Iterator[Any]:
    yield from (str(state), state.current_player(), state.legal_actions())
    yield state.chance_outcomes() if state.is_chance_node() else None
    yield _texts(state.round)
    for player in range(state.num_players()):
        yield from (state.information_state_string(player), state.observation_string(player))
        for tensor in (state.information_state_tensor(player), state.observation_tensor(player)):
            yield np.array(tensor, "<f4").tobytes().hex()


def _holding(game: Game, held: Card, drawn: Card) -> Round:
    round = Round.undealt(game, starter=1)
    for card in (held, Card.GUARD, Card.GUARD, drawn):
        round = round.deal(card)
    return round


def _texts(round: Round) -> str:
    return "; ".join(move.text(round.names) for move in round.legal_moves)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]
