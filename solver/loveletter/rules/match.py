"""Rounds played until someone has enough tokens."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from loveletter.rules.errors import RuleError
from loveletter.rules.game import Game, Seat, checked_names, checked_tokens
from loveletter.rules.round import Round, rng_of


@dataclass(frozen=True)
class Match:
    """The finished rounds of a match and the score after them. Make one with `start`."""

    game: Game
    names: tuple[str, ...]
    tokens: tuple[int, ...]
    rounds: tuple[Round, ...] = ()

    @staticmethod
    def start(
        game: Game, *, names: Sequence[str] | None = None, tokens: Sequence[int] | None = None
    ) -> "Match":
        return Match(game, checked_names(game, names), checked_tokens(game, tokens))

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Everyone who has reached the goal."""
        return match_winners(self.game, self.tokens)

    @property
    def is_over(self) -> bool:
        return bool(self.winners)

    @property
    def starters(self) -> tuple[Seat, ...]:
        """Who may start the next round: a winner of the last, or anyone if there is none."""
        winners = self.rounds[-1].winners if self.rounds else ()
        return winners or tuple(range(self.game.players))

    def deal(self, seed: random.Random | int | None = None) -> Round:
        """The next round, with its starter drawn from `starters`."""
        rng = rng_of(seed)
        starter = rng.choice(self.starters)
        return Round.shuffled(self.game, rng, names=self.names, starter=starter, tokens=self.tokens)

    def play_off(self, seed: random.Random | int | None = None) -> Round | None:
        """The round among several `winners` that decides the match, if the edition has one."""
        game, names = self.game, [self.names[seat] for seat in self.winners]
        if len(names) < 2 or not game.edition.has_play_off:
            return None
        rng = rng_of(seed)
        table = Game(game.edition, len(names), game.deck, game.face_up, game.ties)
        return Round.shuffled(table, rng, names=names, starter=rng.randrange(len(names)))

    def after(self, round: Round) -> "Match":
        """The match with one more finished round."""
        if not round.is_over:
            raise RuleError("the round is not over")
        if (round.game, round.names, round.tokens) != (self.game, self.names, self.tokens):
            raise RuleError("that round has another game, other players or another score")
        if round.starter not in self.starters:
            raise RuleError("a winner of the last round must start the next")
        tokens = tuple(a + b for a, b in zip(self.tokens, round.tokens_won, strict=True))
        return replace(self, tokens=tokens, rounds=(*self.rounds, round))


def match_winners(game: Game, tokens: Sequence[int]) -> tuple[Seat, ...]:
    return tuple(seat for seat, count in enumerate(tokens) if count >= game.goal)
