"""A view analysed by the sampled engine, against any model of the rivals."""

import functools
import operator
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np

from loveletter._cancelling import check_cancelled
from loveletter.engines.analysis import (
    Analysis,
    MoveValue,
    Odds,
    Prospect,
    Query,
    Reputations,
    Rivals,
)
from loveletter.engines.deductions import is_fatal
from loveletter.engines.match_odds import MatchOdds
from loveletter.engines.sampled.core.beliefs import (
    Model,
    Numbers,
    is_off_path,
    known,
    lesson_of,
    people,
    priors_after,
)
from loveletter.engines.sampled.core.futures import Endings
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.core.valuation import Valuation, ValuationTask, value_moves
from loveletter.errors import LoveLetterError
from loveletter.kernels.rows import Floats
from loveletter.rules import Card, Game, Move, Seat, View
from loveletter.rules.moves import lacks_look
from loveletter.rules.steps import Bet, SoleBonus
from loveletter.rules.wording import listed

# --- What each way for a round to end is worth to a player: in the round, and in the match.

VALUE, WIN, MATCH, BONUS, OUT_SOON = range(5)


def score_matters(view: View) -> bool:
    """With two players and one token a round, winning the round is all that there is."""
    game = view.game
    # With so short a match, a token in mid-round can end it from the very start.
    is_sudden = game.pays_in_mid_round and game.goal <= 2
    return (any(view.tokens) or is_sudden) and (game.players > 2 or _pays_more(game))


def _pays_more(game: Game) -> bool:
    return game.pays_in_mid_round or any(
        isinstance(game.trait[card], SoleBonus) or game.action[card].has(Bet)
        for card in set(game.all_cards)
    )


def match_after(view: View, odds: MatchOdds, winners: list[Seat]) -> float:
    """The player's share of the match, if the round pays a token to each winner and no more."""
    paid = _earned(view)
    for seat in winners:
        paid[seat] += 1
    return _match_share(view, odds, winners, paid)


def worth_of(view: View, odds: MatchOdds, endings: Endings) -> Numbers:
    """By measure and ending. `BONUS` is the tokens still to come for anything but the win.

    `VALUE` is the player's tokens less the table's mean, or where the score matters their share of
    the match. That is scaled so that winning the round is still worth 1 more than losing it.
    """
    (won, tokens, is_out_soon), seat = endings, view.seat
    worth = np.zeros((5, len(won)))
    worth[WIN], worth[OUT_SOON] = won[:, seat] / np.maximum(1, won.sum(1)), is_out_soon
    worth[BONUS] = tokens[:, seat] - won[:, seat] - _earned(view)[seat]
    worth[VALUE] = tokens[:, seat] - tokens.mean(1)
    worth[MATCH] = [
        _match_share(view, odds, [each for each, flag in enumerate(flags) if flag], paid)
        for flags, paid in zip(won.tolist(), tokens.tolist(), strict=True)
    ]
    if score_matters(view):
        alone = np.array([match_after(view, odds, [winner]) for winner in range(view.game.players)])
        swing = alone[seat] - np.delete(alone, seat).mean()
        if swing > 0:  # With an odd deck, some seat may never win a round.
            worth[VALUE] = (worth[MATCH] - alone.mean()) / swing
    return worth


def _earned(view: View) -> list[int]:
    earned = [0] * view.game.players
    for token in view.awards:
        earned[token.seat] += 1
    return earned


def _match_share(view: View, odds: MatchOdds, winners: list[Seat], paid: list[int]) -> float:
    score = tuple(map(operator.add, view.tokens, paid))
    return odds.of(view.seat, score, winners or range(view.game.players))


# --- The mix to advise, from the moves' values: the best, unless the table's own is nearly as good.

# The values rest on a model of the rivals, and the table does not. So a move that it never makes
# must beat one that it always makes by _ANCHOR × ln(1 + 1 / _UNHEARD_OF), which is just under 2 pp.
_ANCHOR, _UNHEARD_OF = 0.005, 0.02
_SURE_ANCHOR = 0.25  # the share of that which is left where nothing is sampled
_WIDEST_TIE = 0.01
_ROUNDING = 1e-7
_FOR_THE_MATCH = 0.02  # a round is given up only if that gains so much in the match


def anchors(view: View, table: dict[Move, float]) -> Numbers:
    """By legal move, what is added to its value in choosing among them."""
    shares = np.array([table.get(move, 0.0) for move in view.legal_moves])
    return np.asarray(_ANCHOR * np.log(shares + _UNHEARD_OF))


def penalties(view: View) -> Numbers:
    """By legal move, what is taken off for going out of the round for certain."""
    return np.array([_price_of_giving_up(view) * is_fatal(view, m) for m in view.legal_moves])


def searched_mix(view: View, table: dict[Move, float], found: Valuation) -> dict[Move, float]:
    """The best move, and those that cannot be told from it, in the table's proportions."""
    is_hopeless = found.first_means[WIN] + found.first_means[BONUS] == 0
    values = found.first_means[0] - penalties(view) - _price_of_giving_up(view) * is_hopeless
    anchor = anchors(view, table) * (1 if found.errors.any() else _SURE_ANCHOR)
    best = int((values + anchor).argmax())
    is_equal = values >= values[best] - np.clip(found.gap_errors, _ROUNDING, _WIDEST_TIE)
    equals = [move for move, equal in zip(view.legal_moves, is_equal, strict=True) if equal]
    mix = {move: table[move] for move in equals if move in table} or dict.fromkeys(equals, 1.0)
    return {move: share / sum(mix.values()) for move, share in mix.items()}


def _price_of_giving_up(view: View) -> float:
    return _FOR_THE_MATCH if score_matters(view) else 10.0


# --- A view analysed by the sampled engine, against any model of the rivals.

_COUNTING_SHARE = 0.002  # of each belief, so that a possible card is never lost to sampling
_LESSONS_KEPT = 512
_LEAST_CHANCE = 1e-3  # of a type, so that a few rounds can overturn any reputation
CLEAR_TYPE, _ROUNDS_TO_TELL = 0.75, 2  # before a note names a rival's type
_CUT_SHORT = "the deadline cut the sampling short, so this answer is rougher and may not repeat"
_RANKED_BY_MATCH = "the score matters here, so moves are ranked by the chance of winning the match"


class Sampler:
    """`network` is how the player goes on, and the strong player among the rivals."""

    def __init__(self, network: Floats, game: Game) -> None:
        self._network, self._game = network, game
        self.lesson = functools.lru_cache(_LESSONS_KEPT)(self._lesson_of)

    @functools.cached_property
    def models(self) -> dict[Rivals, Model]:
        return {
            "people": people(self._network, self._game),
            "solver": known(self._network),
            "counting": known(Bot.COUNTING),
            "uniform": known(Bot.UNIFORM),
        }

    def analyse(
        self, view: View, query: Query, table: dict[Move, float], odds: MatchOdds, digest: str
    ) -> Analysis:
        """`table` is the stored mix, to which a search is anchored."""
        started, model = time.monotonic(), self.models[query.rivals]
        check_cancelled()
        off_path = is_off_path(view, self._network)
        priors = self._priors(view, model, query.reputations or {})
        question = ValuationTask(
            view,
            view.legal_moves,
            model,
            priors,
            self._network,
            functools.partial(worth_of, view, odds),
            anchors(view, table) - penalties(view),
            # One rival who knows the table reads much into a guess. People do not.
            shares_misses=query.rivals != "solver" or view.game.players - len(view.out) > 2,
            also=query.also if query.search else (*query.also, *table),
        )
        left = None if query.seconds is None else query.seconds - (time.monotonic() - started)
        found = value_moves(question, query.seed, left, query.effort)
        mix = searched_mix(view, table, found) if query.search else table
        means, errors, counting = found.means.tolist(), found.errors.tolist(), counting_odds(view)
        return Analysis(
            moves=tuple(
                MoveValue(move, mix.get(move, 0.0), means[WIN][i], 100 * means[VALUE][i], 100 * e)
                for i, (move, e) in enumerate(zip(view.legal_moves, errors, strict=True))
            ),
            beliefs=beliefs_of(view, found.beliefs, counting),
            counting_odds=counting,
            off_path=off_path,
            engine="sampled",
            table_digest=digest,
            notes=(
                *_forgotten(view),
                *_reputed(view, model, query.reputations or {}),
                *_clear_types(view, model, priors),
                *[_RANKED_BY_MATCH] * score_matters(view),
                *[_CUT_SHORT] * found.cut_short,
            ),
            rivals=query.rivals,
            searched=query.search,
            cut_short=found.cut_short,
            prospects=tuple(map(Prospect, means[MATCH], means[BONUS], means[OUT_SOON])),
        )

    def _priors(self, view: View, model: Model, reputations: Reputations) -> Numbers:
        lessons = [*map(self.lesson, view.earlier)] if len(model.types) > 1 else []
        if reputations and len(model.types) > 1:
            lessons.insert(0, _lesson_in(reputations, view, model))
        return priors_after(lessons, model, view.game.players)

    def _lesson_of(self, earlier: View) -> Numbers:
        try:
            return lesson_of(earlier, self.models["people"])
        except LoveLetterError:  # A round that breaks off in mid-turn teaches nothing.
            return np.zeros(1)


def _lesson_in(reputations: Reputations, view: View, model: Model) -> Numbers:
    known = {name.casefold(): types for name, types in reputations.items()}
    chances = np.tile(model.prior, (view.game.players, 1))
    for seat, name in enumerate(view.names):
        if types := known.get(name.casefold()):
            chances[seat] = [types.get(kind.name, 0.0) for kind in model.types]
    return np.asarray(np.log(np.maximum(chances, _LEAST_CHANCE) / model.prior))


def counting_odds(view: View) -> Odds:
    """Each card that a rival can hold, in proportion to its copies whose place is not known."""
    rivals = [seat for seat in range(view.game.players) if seat not in view.out | {view.seat}]
    possible = {seat: view.possible_cards(seat) for seat in rivals}
    loose = Counter(dict(zip(view.game.cards, view.unseen, strict=True)))
    loose.subtract(cards[0] for cards in possible.values() if len(cards) == 1)
    loose.subtract(known_in_deck(view))
    odds = {}
    for seat, cards in possible.items():
        copies = {card: max(1, loose[card]) for card in cards}
        odds[seat] = {card: count / sum(copies.values()) for card, count in copies.items()}
    return odds


def known_in_deck(view: View) -> list[Card]:
    """The player's own Chancellor returns that nobody has drawn yet."""
    returned = [card for turn in view.turns for card in turn.returned]
    if view.is_returning:
        del returned[-len(view.turns[-1].returned) :]
    return [card for card in returned[::-1][: view.deck_size] if card]


def beliefs_of(view: View, sampled: Numbers, counting: Odds) -> Odds:
    beliefs = {}
    for seat, odds in counting.items():
        found = sampled[seat].tolist()
        weights = {c: found[view.game.index[c]] + _COUNTING_SHARE * p for c, p in odds.items()}
        beliefs[seat] = {card: weight / sum(weights.values()) for card, weight in weights.items()}
    return beliefs


def _forgotten(view: View) -> Iterator[str]:
    for turn in view.turns:
        name, play = view.names[turn.seat], turn.play
        if turn.is_forgotten:
            yield f"{name}'s forgotten guess is taken as any that would have missed"
        elif lacks_look(view.game, turn.seat, play):
            yield f"{name}'s {play.card} is taken to have looked at {view.names[play.targets[0]]}"


def _reputed(view: View, model: Model, reputations: Reputations) -> list[str]:
    known = {name.casefold() for name in reputations} - {view.name.casefold()}
    names = [name for name in view.names if name.casefold() in known and len(model.types) > 1]
    note = "it starts from what your earlier games tell of {}"
    return [note.format(listed(names, "and"))] if names else []


def _clear_types(view: View, model: Model, priors: Numbers) -> list[str]:
    if len(model.types) == 1 or len(view.earlier) < _ROUNDS_TO_TELL:
        return []
    notes = []
    for kind, chances in zip(model.types, priors.T, strict=True):
        seats = [seat for seat in np.flatnonzero(chances >= CLEAR_TYPE) if seat not in view.out]
        if seats:
            names = " and ".join(view.names[seat] for seat in seats)
            notes.append(f"in earlier rounds {names} played most like {kind.name}")
    return notes
