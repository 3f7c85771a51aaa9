"""OpenSpiel's Q-learners in its RL environment: python examples/q_learning.py"""

from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner

import loveletter.openspiel  # noqa: F401 (it registers the game)

GAME = "python_love_letter(deck=2_1_1_0_1_0_0_1,face_up=0)"


def train(episodes: int) -> list[QLearner]:
    environment = rl_environment.Environment(GAME)
    actions = environment.action_spec()["num_actions"]
    agents = [QLearner(player, actions) for player in range(environment.num_players)]
    for _ in range(episodes):
        step, moved = environment.reset(), set()
        while not step.last():
            player = step.observations["current_player"]
            moved.add(player)
            step = environment.step([agents[player].step(step).action])
        # Not every agent: one who went out before moving has nothing to learn, and would fail.
        for player in moved:
            agents[player].step(step)
    return agents


if __name__ == "__main__":
    print("The last errors:", [agent.loss for agent in train(2000)])
