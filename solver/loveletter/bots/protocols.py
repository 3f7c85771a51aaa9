"""The two kinds of bot. Each answers with one move, or with a probability for each of several."""

import contextlib
import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Protocol, TypeAlias, cast, runtime_checkable

from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, write_record
from loveletter.rules import Card, Game, Move, Play, View
from loveletter.rules.moves import legal_moves

# --- What both players of a game that the exact engine takes know at the start of a turn.


@dataclass(frozen=True)
class Position:
    """Seen from the player to move. In its moves that player is `ME`, and the other `RIVAL`."""

    ME: ClassVar[int] = 0
    RIVAL: ClassVar[int] = 1

    unseen: Mapping[Card, int] = field(hash=False)
    """The copies of every card in both hands, in the deck or face down. It includes your hand."""
    mine: frozenset[Card]
    """The cards that you can have held before drawing, as far as the rival knows."""
    theirs: frozenset[Card]
    """The cards that the rival can hold, before you rule out those in your own hand."""
    rival_protected: bool
    started: bool
    """Whether you took the round's first turn."""
    lead: int
    """Your discard sum less the rival's, moved as near to zero as changes no possible tie.

    It is zero where discards do not settle ties.
    """
    game: Game = field(default=Game(), repr=False)

    @staticmethod
    def of(view: View) -> "Position":
        """The position in which the view's player is to move."""
        from loveletter.engines.exact import fields_of  # It loads the compiled engine.

        return Position(*fields_of(view))

    @property
    def deck_size(self) -> int:
        """The cards left to draw after this turn's."""
        return sum(self.unseen.values()) - 4

    def legal_moves(self, hand: tuple[Card, Card]) -> tuple[Move, ...]:
        rivals = () if self.rival_protected else (self.RIVAL,)
        may_waste = self.rival_protected and self.game.edition.may_choose_protected
        return legal_moves(
            self.game, self.ME, hand, rivals, None, None, self.RIVAL if may_waste else None
        )

    def odds(self, hand: tuple[Card, Card]) -> dict[Card, float]:
        """The chance of each card that the rival can hold, by counting copies alone."""
        left = {c: n - hand.count(c) for c, n in self.unseen.items() if c in self.theirs}
        total = sum(left.values())
        return {card: copies / total for card, copies in left.items() if copies}

    def move_in(self, view: View, move: Move) -> Move:
        """`move` with its target as a seat of `view`."""
        if isinstance(move, Play) and move.target is not None:
            return replace(move, target=view.seat ^ move.target)
        return move


# --- The protocols, and asking a bot of either kind.

Reply: TypeAlias = Move | Mapping[Move, float] | Mapping[Play, float]

POLICY_NAMES = (
    "advisor, table, counting, casual, uniform, ismcts, "
    "MODULE:NAME, cmd:COMMAND or position:COMMAND"
)
DEFAULT_TIMEOUT = 10.0
"""The seconds that a program has for an answer."""


class PolicyError(LoveLetterError):
    """A bot failed, or gave an answer that cannot be played. `record` is what it was asked."""

    def __init__(self, cause: str, record: str | None = None) -> None:
        super().__init__(cause, record)
        self.cause, self.record = cause, record

    def __str__(self) -> str:
        if self.record is None:
            return self.cause
        return f"{self.cause}\nThe position, as a record:\n\n{self.record}"

    @staticmethod
    def of(error: BaseException) -> "PolicyError":
        """Whatever a bot has raised, with the line of its own that did so."""
        if isinstance(error, PolicyError):
            return error
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f" at {Path(frame.filename).name}:{frame.lineno}"
            for frame in frames
            if not Path(frame.filename).is_relative_to(Path(__file__).parents[1])
        ]
        return PolicyError(f"the bot raised {error!r:.500}{''.join(places[-1:])}")

    def at(self, view: View | None) -> "PolicyError":
        if view is not None and self.record is None:
            with contextlib.suppress(RecordError):  # Not every name can be written.
                return PolicyError(self.cause, write_record(view))
        return PolicyError(self.cause, self.record)


@runtime_checkable
class ViewPolicy(Protocol):
    """A bot for any game, which may use all that its player knows."""

    def choose(self, view: View) -> Reply: ...


@runtime_checkable
class PositionPolicy(Protocol):
    """A bot for the exact engine's games, whose exploitability can be measured exactly.

    It must always give the same answer to the same question: to play at random, answer with
    probabilities. `hand` is the two cards held, lowest first.
    """

    def choose_at(self, position: Position, hand: tuple[Card, Card]) -> Reply: ...


class FixedPolicy(ABC):
    """A `ViewPolicy` that claims to give the same probabilities whenever it sees the same view."""

    game: Game | None = None
    """The one game that it was made for, if there is one."""
    face_up: tuple[Card, ...] = ()
    """Likewise, the one set-up."""

    @abstractmethod
    def choose(self, view: View) -> Reply: ...


Policy: TypeAlias = ViewPolicy | PositionPolicy


def ask(policy: Policy, view: View) -> dict[Move, float]:
    """The probability with which either kind of bot makes each move that it might."""
    position = None if getattr(policy, "choose", None) else Position.of(view)
    try:
        if position is None:
            return checked_mix(cast(ViewPolicy, policy).choose(view), view.legal_moves)
        low, high = view.hand
        mix = ask_at(cast(PositionPolicy, policy), position, (low, high))
        return {position.move_in(view, move): share for move, share in mix.items()}
    except (Exception, SystemExit) as error:
        is_ours = type(policy).__module__.startswith(("loveletter.", "loveletter_server."))
        if is_ours and not isinstance(error, PolicyError):
            raise  # A missing table, say, has nothing to do with the position.
        raise PolicyError.of(error).at(view) from error


def ask_at(
    policy: PositionPolicy, position: Position, hand: tuple[Card, Card]
) -> dict[Move, float]:
    return checked_mix(policy.choose_at(position, hand), position.legal_moves(hand))


def checked_mix(reply: Reply, legal: Collection[Move]) -> dict[Move, float]:
    """A bot's answer as positive probabilities of legal moves."""
    if isinstance(reply, Move):
        reply = {reply: 1.0}
    if not isinstance(reply, Mapping):
        kind = type(reply).__name__
        raise PolicyError(f"a bot must answer with a move or a dict of probabilities, not {kind}")
    mix: dict[Move, float] = {}
    allowed = frozenset(legal) if len(reply) > 2 else legal
    for move, share in reply.items():
        try:
            valid = 0 <= float(share) < math.inf and share >= 0
        except (TypeError, ValueError, OverflowError):
            valid = False
        if not valid:
            raise PolicyError(f"the bot gave {move!r:.200} the probability {share!r:.60}")
        if share > 0 and move not in allowed:
            raise PolicyError(f"the bot chose {move!r:.200}, and its legal moves are {list(legal)}")
        if share > 0:
            mix[move] = share
    total = sum(mix.values())
    if abs(total - 1) > 1e-3:
        raise PolicyError(f"the bot's probabilities add up to {total:.4g}, not 1")
    return mix if total == 1 else {move: share / total for move, share in mix.items()}
