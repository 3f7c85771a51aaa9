"""A mix told by kinds of move, such as any Guard that names a card with two copies left."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from loveletter.coach.advice.advising import MIXED_IN, Advice
from loveletter.coach.wording import one, spoken, the
from loveletter.rules import Answer, Card, Move, Play, Return, Seat, View
from loveletter.rules.moves import cards_named, without
from loveletter.rules.wording import listed

_AS_LIKELY = 0.75  # of the best chance to hit, for a guess to be as good
_COPIES = {1: "one copy", 2: "two copies", 3: "three copies", 4: "four copies"}


class MoveKind(NamedTuple):
    text: str
    probability: float
    """Of its moves together, in the advised mix."""
    moves: tuple[Move, ...]
    """All that the words cover. Each is in the mix, or as good as those that are."""


def kinds_of(view: View, advice: Advice) -> tuple[MoveKind, ...]:
    """Those of the advice's `equals`, likeliest first. The rarest details are left out."""
    by_card: defaultdict[Card | Answer, list[Move]] = defaultdict(list)
    for place, each in enumerate(advice.equals):
        if place < 2 or each.probability >= MIXED_IN or each is advice.recommended:
            by_card[gist_of(view, each.move)].append(each.move)
    shares, teller = {each.move: each.probability for each in advice.moves}, _Teller(view, advice)
    kinds = []
    for mix in by_card.values():
        for text, moves in teller.tell(mix):
            kinds.append(MoveKind(text, sum(shares[move] for move in moves), tuple(moves)))
    return tuple(sorted(kinds, key=lambda kind: -kind.probability))


def gist_of(view: View, move: Move) -> Card | Answer:
    """The card that a move plays, or that a return keeps."""
    if isinstance(move, Return):
        return without(view.hand, *move.cards)[0]
    return move.card if isinstance(move, Play) else move


def chance_to_hit(view: View, advice: Advice, play: Play) -> float:
    """Of a guess, by the beliefs."""
    belief = advice.beliefs[view.names[play.targets[0]]]
    return sum(belief.get(card, 0) for card in view.game.sorted(cards_named(view.game, play)))


_Told = tuple[str, Sequence[Move]]


class _Teller:
    def __init__(self, view: View, advice: Advice) -> None:
        self._view, self._advice = view, advice
        self._equals = {each.move for each in advice.equals}
        # A certificate covers only the moves of the mix.
        self._near = {each.move for each in advice.moves if each.will_do and not advice.certified}

    def tell(self, mix: list[Move]) -> Iterator[_Told]:
        """Moves with one gist, in as few kinds as is true."""
        view, first = self._view, mix[0]
        legal = [move for move in view.legal_moves if gist_of(view, move) == gist_of(view, first)]
        plays = [move for move in mix if isinstance(move, Play)]
        if isinstance(first, Return) and self._will_do(legal):
            yield f"keeping {the(without(view.hand, *first.cards)[0])}", legal
        elif len(mix) == 1 or not plays:
            yield from ((spoken(view, move), [move]) for move in mix)
        elif guesses := [play for play in plays if play.named is not None]:
            every = [move for move in legal if isinstance(move, Play) and move.named is not None]
            yield from self._guesses(guesses, every)
            yield from ((spoken(view, play), [play]) for play in plays if play not in guesses)
        else:
            yield from self._aims(plays, [move for move in legal if isinstance(move, Play)])

    def _aims(self, mix: list[Play], legal: list[Play]) -> Iterator[_Told]:
        view, card = self._view, one(mix[0].card)
        at_rivals = [play for play in legal if {*play.targets} <= {*view.board.rivals}]
        pairs = [play for play in at_rivals if play.second is not None]
        for whom, plays in ("anyone", legal), ("any rival", at_rivals), ("any two rivals", pairs):
            is_plain = whom != "any rival" or not pairs
            if is_plain and {*mix} <= {*plays} and self._will_do(plays):
                yield f"{card} on {whom}", plays
                return
        singles = [play for play in mix if len(play.targets) == 1]
        if len(singles) > 1:
            yield f"{card} on {self._whom(play.targets[0] for play in singles)}", singles
        rest = [play for play in mix if len(singles) == 1 or play not in singles]
        yield from ((spoken(view, play), [play]) for play in rest)

    def _guesses(self, mix: list[Play], legal: list[Play]) -> Iterator[_Told]:
        plays = {(play.targets[0], play.named): play for play in legal}
        every_target = [*dict.fromkeys(target for target, _ in plays)]
        targets = [*dict.fromkeys(play.targets[0] for play in mix)]
        copies = {play.named: self._copies(play) for play in plays.values()}
        names = [name for name in copies if name in {play.named for play in mix}]

        def covered(seats: list[Seat], names: list[Card | int | None]) -> list[Play]:
            return [plays[pair] for pair in product(seats, names)]

        if not self._will_do(covered(targets, names)):
            alike: defaultdict[frozenset[Card | int | None], list[Play]] = defaultdict(list)
            for play in mix:  # Targets with the same guesses are told together.
                alike[frozenset(it.named for it in mix if it.target == play.target)].append(play)
            for some in alike.values():
                yield from self.tell([*some])
            return
        what = listed((the(it) if isinstance(it, Card) else str(it) for it in names), "or")
        same = [name for name, count in copies.items() if count == copies[names[0]]]
        words = _COPIES.get(copies[names[0]]) if len(same) > 2 else None
        if self._will_do(covered(targets, [*copies])):
            names, what = [*copies], "anything"
        elif words and {*names} <= {*same} and self._will_do(covered(targets, same)):
            names, what = same, f"a {'card' if mix[0].guess else 'number'} with {words} left"
        whom = self._whom(targets)
        if len(targets) > 1 and self._will_do(covered(every_target, names)):
            targets, whom = every_target, "anyone"
        yield f"{one(mix[0].card)} on {whom}, naming {what}", covered(targets, names)

    def _will_do(self, moves: Sequence[Move]) -> bool:
        return all(m in self._equals or (m in self._near and self._is_likely(m)) for m in moves)

    def _is_likely(self, move: Move) -> bool:
        """A poor guess loses less than a sample can show, but counting shows it."""
        if not isinstance(move, Play) or move.named is None:
            return True
        view, advice = self._view, self._advice
        alike = (m for m in view.legal_moves if isinstance(m, Play) and m.named is not None)
        best = max(chance_to_hit(view, advice, m) for m in alike if m.target == move.target)
        return chance_to_hit(view, advice, move) >= _AS_LIKELY * best

    def _copies(self, guess: Play) -> int:
        game = self._view.game
        return sum(self._view.unseen[game.index[card]] for card in cards_named(game, guess))

    def _whom(self, seats: Iterable[Seat]) -> str:
        """In the order of their turns, with the player last."""
        view = self._view
        in_turn = sorted(seats, key=lambda seat: (seat - view.seat - 1) % view.game.players)
        return listed(("yourself" if s == view.seat else view.names[s] for s in in_turn), "or")
