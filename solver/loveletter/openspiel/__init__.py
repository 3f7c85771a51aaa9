"""Love Letter for OpenSpiel. Importing this package registers `python_love_letter`.

game = pyspiel.load_game("python_love_letter(players=3,edition=second)")   # or load(Game(...))
state = game.new_initial_state()
state.round                 # the `Round` behind it; `state.round.view(player)` is a `View`
game.moves[action]          # the `Move` of an action, and `game.action_of(move)` its inverse
game.state_of(round)        # the state of any `Round`, such as one from `sample_rounds`
"""

from loveletter.openspiel.game import LoveLetterGame, load
from loveletter.openspiel.state import LoveLetterState

__all__ = ["LoveLetterGame", "LoveLetterState", "load"]
