import numpy as np

from loveletter.exact import list_positions
from loveletter.exact.graph.sharing import with_shared_children
from loveletter.rules import Card, Game
from loveletter.tables.exact import find
from loveletter.tables.set_ups import SetUp
from loveletter.tables.store import BUNDLED, Store


def children_by_node(graph):
    edges = graph.positions.at["edges"][graph.nodes["position"]]
    spans = zip(graph.nodes["first_child"].tolist(), edges.tolist(), strict=True)
    return np.concatenate([graph.children[first : first + count] for first, count in spans])


def test_every_node_keeps_its_children_in_far_less_room():
    set_up = SetUp(Game(), (Card.GUARD, Card.PRIEST, Card.HANDMAID))
    graph = find(Store((BUNDLED,)), set_up).strategy(list_positions([set_up.deck])).graph
    shared = with_shared_children(graph)
    assert np.array_equal(children_by_node(shared), graph.children)
    assert np.array_equal(children_by_node(graph), graph.children)
    assert len(shared.children) < 0.8 * len(graph.children)
