"""What lies on the table, to and from its messages: snapshots, bets and tokens."""

from collections.abc import Iterable

from loveletter.rules import (
    Snapshot,
)
from loveletter.rules.facts import Backed, Token
from loveletter.rules.game import MAX_CARDS
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.cards import (
    read_cards,
    write_cards,
    write_optional,
)


def read_snapshot(snapshot: pb.Snapshot, path: str) -> Snapshot:
    """The `RoundLog` that it is given to checks it against the game."""
    for name in ("piles", "out", "protected", "bets"):
        if len(getattr(snapshot, name)) > MAX_CARDS:
            raise invalid(f"{path}.{name}", f"it has at most {MAX_CARDS} entries")
    piles = enumerate(snapshot.piles)
    return Snapshot(
        tuple(read_cards(pile.cards, f"{path}.piles[{seat}].cards") for seat, pile in piles),
        frozenset(snapshot.out),
        frozenset(snapshot.protected),
        snapshot.marked if snapshot.HasField("marked") else None,
        tuple((bet.seat, bet.backs) for bet in snapshot.bets),
    )


def write_snapshot(snapshot: Snapshot) -> pb.Snapshot:
    """The cards that the viewer knew are not in it: they are `holds` events."""
    return pb.Snapshot(
        piles=[pb.Cards(cards=write_cards(pile)) for pile in snapshot.piles],
        out=sorted(snapshot.out),
        protected=sorted(snapshot.protected),
        marked=snapshot.marked,
        bets=[pb.Bet(seat=seat, backs=other) for seat, other in snapshot.bets],
    )


def write_bets(bets: Iterable[Backed]) -> list[pb.Bet]:
    return [pb.Bet(seat=bet.seat, backs=bet.other) for bet in bets]


def write_awards(awards: Iterable[Token]) -> list[pb.Award]:
    return [pb.Award(seat=token.seat, card=write_optional(token.card)) for token in awards]
