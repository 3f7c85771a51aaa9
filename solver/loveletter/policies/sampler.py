"""A view analysed by the sampled engine, against any model of the rivals."""

import functools
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np

from loveletter._cancelling import check_cancelled
from loveletter.errors import LoveLetterError
from loveletter.kernels.rows import Floats
from loveletter.policies import search
from loveletter.policies.analysis import Analysis, MoveValue, Odds, Prospect, Query, Reputations
from loveletter.policies.match_odds import MatchOdds
from loveletter.policies.rivals import Rivals
from loveletter.policies.stakes import (
    BONUS,
    MATCH,
    OUT_SOON,
    VALUE,
    WIN,
    score_matters,
    worth_of,
)
from loveletter.rules import Card, Game, Move, View
from loveletter.rules.moves import lacks_look
from loveletter.rules.wording import listed
from loveletter.sampled import (
    Bot,
    Model,
    Numbers,
    Question,
    is_off_path,
    known,
    lesson_of,
    people,
    priors_after,
    value_moves,
)

_COUNTING_SHARE = 0.002  # of each belief, so that a possible card is never lost to sampling
_LESSONS_KEPT = 512
_LEAST_CHANCE = 1e-3  # of a type, so that a few rounds can overturn any reputation
CLEAR_TYPE, _ROUNDS_TO_TELL = 0.75, 2  # before a note names a rival's type
_CUT_SHORT = "the deadline cut the sampling short, so this answer is rougher and may not repeat"
_FOR_THE_MATCH = "the score matters here, so moves are ranked by the chance of winning the match"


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
        question = Question(
            view,
            view.legal_moves,
            model,
            priors,
            self._network,
            functools.partial(worth_of, view, odds),
            search.anchors(view, table) - search.penalties(view),
            # One rival who knows the table reads much into a guess. People do not.
            shares_misses=query.rivals != "solver" or view.game.players - len(view.out) > 2,
            also=query.also if query.search else (*query.also, *table),
        )
        left = None if query.seconds is None else query.seconds - (time.monotonic() - started)
        found = value_moves(question, query.seed, left, query.effort)
        mix = search.searched_mix(view, table, found) if query.search else table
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
                *[_FOR_THE_MATCH] * score_matters(view),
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
