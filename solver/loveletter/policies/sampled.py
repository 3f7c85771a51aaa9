"""A table of the sampled engine as a `Solution`."""

from collections import Counter

from loveletter.policies.analysis import Analysis, MoveValue, Odds
from loveletter.policies.compiled import CompiledPolicy
from loveletter.policies.deductions import mended
from loveletter.rules import Card, Game, Move, Seat, View
from loveletter.sampled.valuation import Valuation, value_moves
from loveletter.tables import sampled
from loveletter.tables.sampled import SampledTable
from loveletter.tables.store import Store

_COUNTING_SHARE = 0.002  # of each belief, so that a possible card is never lost to sampling


class SampledSolution(CompiledPolicy):
    """Strong play, with no guarantee. Values and beliefs are sampled for each view."""

    def __init__(self, table: SampledTable) -> None:
        super().__init__(table.weights, table.game)
        self.table = table

    @staticmethod
    def load(game: Game, store: Store | None = None) -> "SampledSolution":
        return SampledSolution(sampled.find(store or Store.at(None), game))

    @property
    def game(self) -> Game:
        return self.table.game

    def choose(self, view: View) -> dict[Move, float]:
        return mended(view, super().choose(view))

    def analyse(self, view: View, *, seed: int = 0, seconds: float | None = None) -> Analysis:
        mix, counting = self.choose(view), counting_odds(view)
        found = value_moves(view, self._lineup, seed, seconds)
        columns = (found.win.tolist(), (100 * found.payoff).tolist(), (100 * found.error).tolist())
        moves = zip(view.legal_moves, *columns, strict=True)
        return Analysis(
            moves=tuple(MoveValue(move, mix.get(move, 0.0), *values) for move, *values in moves),
            beliefs=_beliefs(view, found, counting),
            counting_odds=counting,
            off_path=found.off_path,
            engine="sampled",
            table_digest=self.table.digest,
            notes=tuple(
                f"{view.names[turn.seat]}'s forgotten guess is taken as any that would have missed"
                for turn in view.turns
                if turn.play.card is Card.GUARD
                and turn.play.target is not None
                and turn.play.guess is None
            ),
        )


def counting_odds(view: View) -> Odds:
    """Each card that a rival can hold, in proportion to its copies whose place is not known."""
    rivals = [seat for seat in range(view.game.players) if seat not in view.out | {view.seat}]
    possible = {seat: view.possible_cards(seat) for seat in rivals}
    loose = Counter(dict(zip(view.game.cards, view.unseen, strict=True)))
    loose.subtract(cards[0] for cards in possible.values() if len(cards) == 1)
    loose.subtract(_known_in_deck(view))
    odds = {}
    for seat, cards in possible.items():
        copies = {card: max(1, loose[card]) for card in cards}
        odds[seat] = {card: count / sum(copies.values()) for card, count in copies.items()}
    return odds


def _known_in_deck(view: View) -> list[Card]:
    """The player's own Chancellor returns that nobody has drawn yet."""
    returned = [card for turn in view.turns for card in turn.returned]
    if view.is_returning:
        del returned[-len(view.turns[-1].returned) :]
    return [card for card in returned[::-1][: view.deck_size] if card]


def _beliefs(view: View, found: Valuation, counting: Odds) -> Odds:
    def belief(seat: Seat, card: Card) -> float:
        sampled = float(found.beliefs[seat, view.game.index[card]])
        return sampled + _COUNTING_SHARE * (counting[seat][card] - sampled)

    return {seat: {card: belief(seat, card) for card in odds} for seat, odds in counting.items()}
