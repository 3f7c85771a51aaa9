"""Jobs that do as a test needs. They import little, so that their processes start quickly."""

import os
import time
from dataclasses import dataclass

from loveletter.rules import Game


@dataclass
class Endless:
    game: Game

    def __call__(self, send):
        send(b"")
        time.sleep(600)


@dataclass
class Killed:
    game: Game

    def __call__(self, send):
        os._exit(9)


@dataclass
class Faulty:
    game: Game

    def __call__(self, send):
        raise KeyError("/secret/path")
