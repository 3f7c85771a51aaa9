"""OpenSpiel's own best response, on our registered game."""

import functools

from open_spiel.python.algorithms.best_response import BestResponsePolicy

from loveletter.openspiel import load
from loveletter.openspiel.bots import to_openspiel_policy


class Remembered:
    """A state that answers each question once, since OpenSpiel walks the tree many times."""

    def __init__(self, state):
        self.state = state
        self.child = functools.cache(lambda action: Remembered(state.child(action)))

    def __getattr__(self, name):
        setattr(self, name, method := functools.cache(getattr(self.state, name)))
        return method


class Tabulated:
    def __init__(self, policy):
        self.policy, self.mixes = policy, {}

    def action_probabilities(self, remembered, player=None):
        known = remembered.information_state_string(remembered.current_player())
        if known not in self.mixes:
            self.mixes[known] = self.policy.action_probabilities(remembered.state)
        return self.mixes[known]


def openspiel_pp(policy, game):
    registered = load(game)
    root = Remembered(registered.new_initial_state())
    theirs = Tabulated(to_openspiel_policy(policy, registered))
    returns = [BestResponsePolicy(registered, seat, theirs, root).value(root) for seat in (0, 1)]
    return 50 * sum(returns) / 2
