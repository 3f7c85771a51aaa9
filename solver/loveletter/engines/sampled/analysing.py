"""A view analysed by the sampled engine, against any model of the rivals."""

import functools
import operator
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from loveletter._cancelling import check_cancelled
from loveletter.engines.analysis import (
    Analysis,
    MoveValue,
    Odds,
    Query,
    RankedBy,
    Reputations,
    Rivals,
    has_card_tokens,
    ranking_in_a_round,
)
from loveletter.engines.deductions import is_fatal, knock_out_chances, sure_knock_outs
from loveletter.engines.match_odds import MatchOdds
from loveletter.engines.sampled.beliefs import (
    Model,
    is_off_path,
    known,
    lesson_of,
    people,
    priors_after,
)
from loveletter.engines.sampled.core.cards import Numbers
from loveletter.engines.sampled.core.futures import Endings
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.first_moves import stored_valuation
from loveletter.engines.sampled.seating import Seating
from loveletter.engines.sampled.valuation import Estimate, Valuation, ValuationTask, value_moves
from loveletter.errors import LoveLetterError
from loveletter.kernels.rows import Floats
from loveletter.rules import Card, Game, Move, Play, Seat, View
from loveletter.rules.moves import cards_named, lacks_look
from loveletter.rules.steps import Compare
from loveletter.rules.wording import listed

_COUNTING_SHARE = 0.002  # of its counting odds, the least belief in a possible card
_LESSONS_KEPT = 512
_LEAST_CHANCE = 1e-3  # of a type, so that a few rounds can overturn any reputation
CLEAR_TYPE, _ROUNDS_TO_TELL = 0.75, 2  # before a note names a rival's type
_CUT_SHORT = "the deadline cut the sampling short, so this answer is rougher and may not repeat"

VALUE, WIN, MATCH, CARD_TOKENS, RIVALS_CARD_TOKENS, OUT_SOON = range(6)


class Sampler:
    """`network` is how the player goes on, and the strong player among the rivals."""

    def __init__(self, network: Floats, game: Game) -> None:
        self._network, self._game = network, game
        self._lesson = functools.lru_cache(_LESSONS_KEPT)(self._lesson_of)

    @functools.cached_property
    def models(self) -> dict[Rivals, Model]:
        return {
            "people": people(self._network, self._game),
            "solver": known(self._network),
            "counting": known(self._network, Bot.COUNTING),
            "uniform": known(self._network, Bot.UNIFORM),
        }

    def lesson(self, earlier: View) -> Numbers:
        """By seat and type of `people`: the logarithm of how far a round has moved its chance."""
        return np.roll(self._lesson(earlier), earlier.seat, 0)

    def analyse(
        self,
        view: View,
        query: Query,
        table: Callable[[View], Mapping[Move, float]],
        odds: MatchOdds,
        digest: str,
    ) -> Analysis:
        """`table` gives the stored mix, to which a search is anchored, and has this `digest`."""
        seating = Seating.of(view)
        own = seating.view(view)
        if not (own.turns or own.snapshot):  # Nor can it matter which card came first.
            own = replace(own, dealt=own.hand[0], drawn=own.hand[1])
        found = self._analyse(own, query, table(own), odds, digest)
        by_move = {each.move: each for each in found.moves}

        def by_seat(odds: Odds) -> Odds:
            return {seating.back.seat(seat): cards for seat, cards in odds.items()}

        return replace(
            found,
            moves=tuple(by_move[seating.move(m)]._replace(move=m) for m in view.legal_moves),
            beliefs=dict(sorted(by_seat(found.beliefs).items())),
            counting_odds=dict(sorted(by_seat(found.counting_odds).items())),
        )

    def task(
        self, view: View, query: Query, table: Mapping[Move, float], odds: MatchOdds
    ) -> ValuationTask:
        """For a view from seat 0."""
        model = self.models[query.rivals]
        lessons = [*map(self._lesson, view.earlier)] if len(model.types) > 1 else []
        if query.reputations and len(model.types) > 1:
            lessons.insert(0, _lesson_in(query.reputations, view, model))
        anchors = _RACING_ANCHOR * np.log(_trusted(view, table) + _UNHEARD_OF)
        return ValuationTask(
            view,
            view.legal_moves,
            model,
            priors_after(lessons, model, view.game.players),
            self._network,
            Stakes(view, odds).worth,
            anchors - _PRICE_OF_GIVING_UP * _fatal(view),
            # One rival who knows the table reads much into a guess. People do not.
            shares_misses=query.rivals != "solver" or view.game.players - len(view.out) > 2,
            also=query.also if query.search else (*query.also, *table),
        )

    def _analyse(
        self, view: View, query: Query, table: Mapping[Move, float], odds: MatchOdds, digest: str
    ) -> Analysis:
        started, task = time.monotonic(), self.task(view, query, table, odds)
        found, off_path = _worked_out_ahead(task, query, digest), False
        if not found:
            check_cancelled()
            off_path = is_off_path(view, self._network)
            left = None if query.seconds is None else query.seconds - (time.monotonic() - started)
            found = value_moves(task, query.seed, left, query.effort, query.progress)
        counting, stakes = counting_odds(view), Stakes(view, odds)
        beliefs = beliefs_of(view, found.beliefs, counting)
        first = last = _within_reason(found.first, view, beliefs, stakes)
        if found.last is not found.first:
            last = _within_reason(found.last, view, beliefs, stakes)
        mix = searched_mix(view, table, first, beliefs) if query.search else table
        return Analysis(
            moves=tuple(_move_values(view, mix, last)),
            beliefs=beliefs,
            counting_odds=counting,
            off_path=off_path,
            engine="sampled",
            table_digest=digest,
            notes=(
                *_forgotten(view),
                *_reputed(view, task.model, query.reputations),
                *_clear_types(view, task.model, task.priors),
                *[_CUT_SHORT] * found.cut_short,
            ),
            rivals=query.rivals,
            searched=query.search,
            cut_short=found.cut_short,
            ranked_by=stakes.ranked_by,
            match_range=stakes.match_range,
            effort=found.effort,
        )

    def _lesson_of(self, earlier: View) -> Numbers:
        """From the viewer's seat on."""
        model = self.models["people"]
        try:
            return lesson_of(Seating.of(earlier).view(earlier), model)
        except LoveLetterError:  # A round that breaks off in mid-turn teaches nothing.
            return np.zeros((self._game.players, len(model.types)))


def _worked_out_ahead(task: ValuationTask, query: Query, digest: str) -> Valuation | None:
    is_usual = query.rivals == "people" and query.seed == 0
    if is_usual and np.allclose(task.priors, task.model.prior):
        found = stored_valuation(task.view, digest)
        return found if found and found.effort >= query.effort else None
    return None


def _within_reason(found: Estimate, view: View, beliefs: Odds, stakes: "Stakes") -> Estimate:
    """The beliefs settle how a comparison ends, so the sample's luck must not say otherwise."""
    means, (lost, won) = found.means.copy(), stakes.match_range or (0, 0)
    for move, error, own in zip(view.legal_moves, found.errors, means.T, strict=True):
        if error and isinstance(move, Play) and move.target in beliefs:
            if not view.game.action[move.card].has(Compare):
                continue
            hit, risk = knock_out_chances(view, move, beliefs[move.targets[0]])
            sure = hit if len(beliefs) == 1 else 0
            shift = min(max(own[WIN], sure), 1 - risk) - own[WIN]
            own[[VALUE, WIN, MATCH]] += shift, shift, shift * (won - lost)
            own[OUT_SOON] = min(max(own[OUT_SOON], risk), 1 - sure)
    return found._replace(means=means)


def _move_values(view: View, mix: Mapping[Move, float], found: Estimate) -> Iterator[MoveValue]:
    errors = (100 * found.errors).tolist(), (100 * found.gap_errors).tolist()
    rows = zip(view.legal_moves, found.means.T.tolist(), *errors, strict=True)
    pays = has_card_tokens(view.game)
    for move, means, error, gap_error in rows:
        yield MoveValue(
            move,
            mix.get(move, 0.0),
            means[WIN],
            100 * means[VALUE],
            error,
            gap_error,
            means[MATCH],
            means[CARD_TOKENS] if pays else None,
            means[RIVALS_CARD_TOKENS] if pays else None,
            means[OUT_SOON],
        )


# --- What each way for a round to end is worth to a player: in the round, and in the match.


def score_matters(view: View) -> bool:
    """With two players and one token a round, winning the round is all that there is."""
    game = view.game
    # With so short a match, a token in mid-round can end it from the very start.
    is_sudden = game.pays_in_mid_round and game.goal <= 2
    return (any(view.tokens) or is_sudden) and (game.players > 2 or has_card_tokens(game))


class Stakes:
    def __init__(self, view: View, odds: MatchOdds) -> None:
        self._view, self._odds, seats = view, odds, range(view.game.players)
        self._earned = np.bincount([token.seat for token in view.awards], minlength=len(seats))
        self.ranked_by: RankedBy = ranking_in_a_round(view.game)
        self.match_range: tuple[float, float] | None = None
        if score_matters(view):
            alone = [self._match([s], (self._earned + np.equal(seats, s)).tolist()) for s in seats]
            won = alone.pop(view.seat)
            # With an odd deck, or a hopeless score, the round may change nothing in the match.
            if won > (lost := sum(alone) / len(alone)):
                self.ranked_by, self.match_range = "match", (lost, won)

    def worth(self, endings: Endings) -> Numbers:
        """By measure and ending. Tokens from cards are those still to come."""
        (won, tokens, is_out_soon), seat = endings, self._view.seat
        from_cards, even = tokens - won - self._earned, 1 / self._view.game.players
        worth = np.zeros((OUT_SOON + 1, len(won)))
        worth[WIN], worth[OUT_SOON] = won[:, seat] / np.maximum(1, won.sum(1)), is_out_soon
        worth[CARD_TOKENS] = from_cards[:, seat]
        worth[RIVALS_CARD_TOKENS] = from_cards.sum(1) - from_cards[:, seat]
        worth[MATCH] = [
            self._match([each for each, flag in enumerate(flags) if flag], paid)
            for flags, paid in zip(won.tolist(), tokens.tolist(), strict=True)
        ]
        if self.match_range:
            least, most = self.match_range
            worth[VALUE] = (worth[MATCH] - least) / (most - least) - even
        elif self.ranked_by == "tokens":
            worth[VALUE] = tokens[:, seat] - tokens.mean(1)
        else:
            worth[VALUE] = worth[WIN] - even
        return worth

    def _match(self, winners: list[Seat], paid: list[int]) -> float:
        view = self._view
        score = tuple(map(operator.add, view.tokens, paid))
        return self._odds.of(view.seat, score, winners or range(view.game.players))


# --- The mix to advise, from the moves' values.

# The values rest on a model of the rivals, and the table does not. So a move starts from its share
# in the table and this much more, and its lead or lag in value multiplies that.
_UNHEARD_OF = 0.02
_LEAST_FOR_A_CARD = 0.25  # the start of all its moves together, however little the table plays it
_RACING_ANCHOR = 0.005  # times the logarithm of that start: a head start of up to 2 pp
_SURE_ANCHOR = 0.00125  # the same where nothing is sampled
_SOFTNESS, _LEAST_SOFTNESS = 0.5, 0.004  # the lag that divides a share by e: of its error; at least
_CLEAR_LAG, _CLEAR_ERRORS = 0.02, 2  # a move that lags by both is out, whatever its start
_RAREST = 0.05  # of the likeliest move's share, for a move to be in the mix
_PRICE_OF_GIVING_UP = 0.02  # what it must gain, in tokens or in the match, to throw a round away
_ROUNDING = 1e-7


def searched_mix(
    view: View, table: Mapping[Move, float], found: Estimate, beliefs: Odds
) -> dict[Move, float]:
    """It spreads over the moves that the sample cannot tell from the best."""
    given_up = _fatal(view) + (found.means[WIN] + found.means[CARD_TOKENS] == 0)
    values = found.means[VALUE] - _PRICE_OF_GIVING_UP * given_up
    values[given_up > given_up[values.argmax()]] = -np.inf
    trusted = _trusted(view, table)
    if found.errors.any():
        starts = trusted + _UNHEARD_OF * _aptness(view, beliefs)
        cards = np.array([move.card if isinstance(move, Play) else "" for move in view.legal_moves])
        for is_own in cards == np.unique(cards)[:, None]:
            starts[is_own] *= max(1, _LEAST_FOR_A_CARD / starts[is_own].sum())
        lags = values - values[(values + _RACING_ANCHOR * np.log(trusted + _UNHEARD_OF)).argmax()]
        scores = np.log(starts) + lags / np.maximum(_LEAST_SOFTNESS, _SOFTNESS * found.gap_errors)
        scores[-lags > np.maximum(_CLEAR_LAG, _CLEAR_ERRORS * found.gap_errors)] = -np.inf
        shares = np.exp(scores - scores.max())
        shares[shares < _RAREST] = 0
    else:
        best = values[(values + _SURE_ANCHOR * np.log(trusted + _UNHEARD_OF)).argmax()]
        is_equal = np.abs(values - best) < _ROUNDING
        shares = trusted * is_equal if trusted[is_equal].any() else 1.0 * is_equal
    mix = zip(view.legal_moves, (shares / shares.sum()).tolist(), strict=True)
    return {move: share for move, share in mix if share}


def _trusted(view: View, table: Mapping[Move, float]) -> Numbers:
    """By legal move, its share in the table. A sure knock-out rests on no model either."""
    sure = sure_knock_outs(view)
    return np.array([1.0 if move in sure else table.get(move, 0.0) for move in view.legal_moves])


def _aptness(view: View, beliefs: Odds) -> Numbers:
    """By legal move, 1 but for a guess that is less likely to hit than another at its target.

    What that loses is less than a sample can show, but it is seldom made up for.
    """
    hits, best = {}, defaultdict[tuple[Card, Seat], float](lambda: _ROUNDING)
    for place, move in enumerate(view.legal_moves):
        if isinstance(move, Play) and move.target is not None and move.named is not None:
            named, aim = cards_named(view.game, move), (move.card, move.target)
            hit = sum(chance for card, chance in beliefs[move.target].items() if card in named)
            hits[place], best[aim] = (aim, hit), max(best[aim], hit)
    aptness = np.ones(len(view.legal_moves))
    for place, (aim, hit) in hits.items():
        aptness[place] = max(0.05, (hit / best[aim]) ** 4)
    return aptness


def _fatal(view: View) -> Numbers:
    return np.array([is_fatal(view, move) for move in view.legal_moves], float)


# --- What the rivals hold, and what had to be assumed of them.


def _lesson_in(reputations: Reputations, view: View, model: Model) -> Numbers:
    known = {name.casefold(): types for name, types in reputations.items()}
    chances = np.tile(model.prior, (view.game.players, 1))
    for seat, name in enumerate(view.names):
        if seat != view.seat and (types := known.get(name.casefold())):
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


def beliefs_of(view: View, sampled: Numbers | None, counting: Odds) -> Odds:
    if sampled is None:
        return counting
    beliefs = {}
    for seat, odds in counting.items():
        found = sampled[seat].tolist()
        weights = {c: max(found[view.game.index[c]], _COUNTING_SHARE * p) for c, p in odds.items()}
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
