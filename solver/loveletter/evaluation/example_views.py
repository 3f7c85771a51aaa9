"""A real history that leads to a position, for showing it as a record."""

import numpy as np

from loveletter.evaluation.tree import after_set_up
from loveletter.exact import Graph, locate
from loveletter.policies.exact_terms import history_of
from loveletter.rules import Card, Round, View
from loveletter.tables.set_ups import SetUp


def example_view(
    set_up: SetUp, graph: Graph, position: int, lead: int, hand: tuple[Card, Card]
) -> View | None:
    """A view of `hand` there, with the nearest lead that `graph` has. None if no deal fits."""
    path, tried = _path(graph, position, lead), set()

    def search(round: Round) -> View | None:
        if round.awaits_card:
            after = map(round.deal, round.chances)
        elif (seat := round.to_move) is None:
            return None
        else:
            view, turn = round.view(seat), len(round.turns)
            reached = locate(graph.positions.rules, path[0][0], history_of(view))
            if reached != path[turn] or (key := (turn, view.hand, round.hands[1 - seat])) in tried:
                return None
            if turn == len(path) - 1:
                return view if view.hand == hand else None
            tried.add(key)
            after = map(round.apply, round.legal_moves)
        return next(filter(None, map(search, after)), None)

    return search(after_set_up(set_up.game, set_up.face_up))


def _path(graph: Graph, position: int, lead: int) -> list[tuple[int, int]]:
    """The key and lead of each turn, from the first."""
    nodes = graph.nodes
    there = np.flatnonzero(nodes["position"] == position)
    path = [there[abs(nodes["lead"][there].astype(int) - lead).argmin()]]
    while path[-1]:
        edge = (graph.children == path[-1]).argmax()
        path.append(np.searchsorted(nodes["first_child"], edge, "right") - 1)
    turns = nodes[path[::-1]]
    keys = graph.positions.keys[turns["position"]]
    return list(zip(keys.tolist(), turns["lead"].tolist(), strict=True))
