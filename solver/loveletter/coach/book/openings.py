"""The opening book: the first move with each hand, and what cards, seats and tokens are worth."""

import functools
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.coach.wording import one, the
from loveletter.engines.analysis import (
    Analysis,
    Engine,
    Rivals,
    Solution,
    checked_effort,
    chosen_rivals,
)
from loveletter.engines.exact import (
    ExactSolution,
    Outlook,
    SetUp,
    endings_for,
    set_ups_of,
    share_of,
)
from loveletter.engines.match_odds import Ending, MatchOdds, endings_of, match_odds
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.evaluation.rounds import check_set_up, deals, play_rounds, self_play
from loveletter.rules import Card, Game, Move, Play, Round, View
from loveletter.rules.moves import busting, without
from loveletter.rules.steps import Fatal, Forced, Swap
from loveletter.rules.wording import listed

Hand: TypeAlias = tuple[Card, Card]
Mix: TypeAlias = Mapping[Move, float]

_BATCHES, _ROUNDS_A_BATCH = 10, 4000
_ROUNDS_AT_ONCE = 500
_SET_UPS_A_HAND = 24
_EFFORT_A_SET_UP = 0.1


class Share(NamedTuple):
    """An expected share of the round."""

    win: float
    standard_error: float | None = None
    """Where it is sampled."""


class BookMove(NamedTuple):
    move: Move
    text: str
    probability: float


class Opening(NamedTuple):
    hand: Hand
    """The starter's two cards, lowest first."""
    chance: float
    """Of holding them."""
    moves: tuple[BookMove, ...]
    """Those that are advised, likeliest first. Over several set-ups, their mean.

    There are none if the hand puts the starter out.
    """
    share: Share


Tallies: TypeAlias = Mapping[Ending, NDArray[Any]]
"""How many rounds ended in each way, in each of several batches; or exactly, in one on average."""


class Results(NamedTuple):
    """How rounds end when everyone follows the table."""

    seats: tuple[Share, ...]
    endings: Tallies


@dataclass(frozen=True)
class Book:
    game: Game
    face_up: tuple[Card, ...] | None
    """`None` for the mean over every set-up."""
    engine: Engine
    openings: tuple[Opening, ...]
    cards: Mapping[Card, Share]
    """The starter's share, by the card dealt to them."""
    seats: tuple[Share, ...]
    """From the starter on."""
    match_odds: MatchOdds | None
    """`None` in the book of one set-up, since a match goes through many."""
    rivals: Rivals = "solver"
    """Whom `openings` and `cards` assume. For the seats and the match, all follow the table."""
    searched: bool = False
    effort: float = 1.0
    """That of sampled openings. It is more than was asked for if they were worked out ahead."""
    _endings: Tallies = field(default_factory=dict, repr=False, compare=False)


def opening_book(
    game: Game,
    face_up: Sequence[Card] | None = None,
    *,
    solutions: Solutions | None = None,
    progress: Callable[[int, int], None] | None = None,
    rivals: str | None = None,
    search: bool | None = None,
    effort: float = 1.0,
) -> Book:
    """The book of one set-up, or of all. That reads each of their tables, so keep the result.

    `progress` is given the steps done and their number, and may raise to cancel. `rivals`,
    `search` and `effort` are as for `advise`.
    """
    checked_effort(effort)
    check_set_up(game, face_up or ())
    chosen = (SetUp(game, game.sorted(face_up)),) if face_up else set_ups_of(game)
    solution = (solutions or default_solutions()).for_game(game)
    deals = [deal for set_up in chosen for deal in _deals(set_up)]
    report = progress or (lambda done, total: None)
    has_certificate = isinstance(solution, ExactSolution)
    model = chosen_rivals(rivals, has_certificate=has_certificate)
    is_sampled = model != "solver" or not has_certificate
    if isinstance(solution, ExactSolution):
        openings, results = _exact_figures(solution, deals, report)
    else:
        results = _sampled_rounds(solution, face_up or ())
    if is_sampled:
        analyse = functools.partial(solution.analyse, rivals=model, search=search)
        openings, effort = _sampled_openings(game, analyse, deals, effort, report)
    searched = is_sampled and search is not False
    return book_of(game, face_up or (), openings, results, model, searched, effort)


def book_of(
    game: Game,
    face_up: Sequence[Card],
    openings: tuple[Opening, ...],
    results: Results,
    rivals: Rivals,
    searched: bool,
    effort: float,
) -> Book:
    """A book from the figures that take work to find."""
    endings = {} if face_up else results.endings
    odds = None if face_up else _match_odds(game, endings)
    is_exact = results.seats[0].standard_error is None and rivals == "solver"
    engine: Engine = "exact" if is_exact else "sampled"
    figures = openings, _cards(game, openings), results.seats, odds
    set_up = game.sorted(face_up) or None
    return Book(game, set_up, engine, *figures, rivals, searched, effort, endings)


def tallies_from(seats: Sequence[Share]) -> Tallies:
    """For a stored book of two-player classic that gives only each seat's share."""
    first, second = (np.array([share.win * _ROUNDS_A_BATCH]) for share in seats)
    return {Ending((0,), (1, 0)): first, Ending((1,), (0, 1)): second}


def book_move(game: Game, move: Move, probability: float) -> BookMove:
    return BookMove(move, move.text(seat_names(game)), probability)


def seat_names(game: Game) -> list[str]:
    rivals = ["rival"] if game.players == 2 else [f"seat {n}" for n in range(2, game.players + 1)]
    return ["self", *rivals]


def sampled_match_odds(solution: Solution) -> MatchOdds:
    """As in the book of every set-up, without the work of its openings."""
    return _match_odds(solution.game, _sampled_rounds(solution, ()).endings)


def opening_view(
    game: Game, face_up: Sequence[Card], hand: Hand, names: Sequence[str] | None = None
) -> View:
    """The starter's first decision."""
    rest = without(game.all_cards, *face_up, *hand)
    rivals, deck = rest[: game.players - 1], rest[game.players - 1 :]
    return Round.stacked(game, [*face_up, hand[0], *rivals, hand[1], *deck], names=names).view(0)


def opening_views(game: Game, face_up: Sequence[Card]) -> list[View]:
    """In one set-up, with each hand that leaves the starter a decision."""
    deals = _deals(SetUp(game, game.sorted(face_up)))
    return [deal.view() for deal in deals if not busting(game, deal.hand)]


class _Deal(NamedTuple):
    """A set-up and the starter's hand."""

    set_up: SetUp
    hand: Hand
    chance: float

    def view(self) -> View:
        return opening_view(self.set_up.game, self.set_up.face_up, self.hand)


def _deals(set_up: SetUp) -> Iterator[_Deal]:
    copies = dict(zip(set_up.game.cards, set_up.in_play, strict=True))
    hands = math.comb(sum(set_up.in_play), 2)
    for low, high in combinations_with_replacement(copies, 2):
        if ways := math.comb(copies[low], 2) if low == high else copies[low] * copies[high]:
            yield _Deal(set_up, (low, high), set_up.probability * ways / hands)


def _by_hand(game: Game, deals: list[_Deal]) -> list[list[_Deal]]:
    groups = defaultdict(list)
    for deal in deals:
        groups[deal.hand].append(deal)
    return [groups[hand] for hand in combinations_with_replacement(game.cards, 2) if hand in groups]


def _exact_figures(
    solution: ExactSolution, deals: list[_Deal], report: Callable[[int, int], None]
) -> tuple[tuple[Opening, ...], Results]:
    game, whole = solution.game, sum(deal.chance for deal in deals)
    mixes: dict[_Deal, Mix] = {}
    outlooks: dict[_Deal, Outlook] = {}
    for deal in deals:  # A set-up at a time, so that each table is loaded once.
        check_cancelled()
        is_out = busting(game, deal.hand)
        mixes[deal], outlooks[deal] = ({}, Outlook(-1)) if is_out else solution.follow(deal.view())
        report(len(mixes), len(deals))

    def mean(some: list[_Deal]) -> Outlook:
        return Outlook.mean([outlooks[deal] for deal in some], [deal.chance for deal in some])

    openings = tuple(
        _opening(group, [mixes[deal] for deal in group], Share(share_of(game, mean(group))), whole)
        for group in _by_hand(game, deals)
    )
    starter = mean(deals)
    seats = Share(share_of(game, starter)), Share(share_of(game, starter.rivals))
    chances = endings_for(game, starter).items()
    return openings, Results(seats, {end: np.array([p * _ROUNDS_A_BATCH]) for end, p in chances})


def _sampled_openings(
    game: Game,
    analyse: Callable[..., Analysis],
    deals: list[_Deal],
    effort: float,
    report: Callable[[int, int], None],
) -> tuple[tuple[Opening, ...], float]:
    """Each hand's advice, or its mean over a sample of the set-ups; and the effort that it had."""
    openings, groups, efforts = [], _by_hand(game, deals), []
    whole = sum(deal.chance for deal in deals)
    for group in groups:
        check_cancelled()
        chance = sum(deal.chance for deal in group)
        if busting(game, group[0].hand):
            openings.append(Opening(group[0].hand, chance / whole, (), Share(0.0, 0.0)))
        elif len(group) == 1:
            found = analyse(group[0].view(), effort=effort)
            error = sum(m.probability * (m.standard_error_pp or 0) / 100 for m in found.moves)
            openings.append(_opening(group, [_mix(found)], Share(_win(found), error), whole))
            efforts.append(found.effort)
        else:
            breadth = max(1.0, effort) ** 0.5  # More effort goes half to each, and half to more.
            drawn = _spread_over(group, math.ceil(_SET_UPS_A_HAND * breadth))
            each = [
                analyse(deal.view(), seed=seed, effort=_EFFORT_A_SET_UP * effort / breadth)
                for seed, deal in enumerate(drawn, 1)
            ]
            wins = [*map(_win, each)]
            share = Share(statistics.fmean(wins), statistics.stdev(wins) / len(wins) ** 0.5)
            openings.append(_opening(drawn, [*map(_mix, each)], share, whole))
        report(len(openings), len(groups))
    return tuple(openings), min(efforts, default=effort)


def _spread_over(deals: list[_Deal], count: int) -> list[_Deal]:
    """So many of them, evenly spaced by chance, with an equal part of it each."""
    bounds = np.cumsum([deal.chance for deal in deals])
    places = np.searchsorted(bounds, (np.arange(count) + 0.5) / count * bounds[-1])
    return [deals[place]._replace(chance=float(bounds[-1]) / count) for place in places]


def _win(analysis: Analysis) -> float:
    return sum(move.probability * move.win for move in analysis.moves)


def _mix(analysis: Analysis) -> Mix:
    return {each.move: each.probability for each in analysis.moves}


def _opening(group: list[_Deal], mixes: list[Mix], share: Share, whole: float) -> Opening:
    chance, game = sum(deal.chance for deal in group), group[0].set_up.game
    mean: defaultdict[Move, float] = defaultdict(float)
    for deal, mix in zip(group, mixes, strict=True):
        for move, probability in mix.items():
            mean[move] += probability * deal.chance / chance
    moves = [book_move(game, move, p) for move, p in mean.items() if p]
    moves.sort(key=lambda move: -move.probability)
    return Opening(group[0].hand, chance / whole, tuple(moves), share)


def _cards(game: Game, openings: tuple[Opening, ...]) -> dict[Card, Share]:
    cards = {}
    for card in game.cards:
        # Either card of a hand is as likely to have been the one dealt.
        parts = [(each.chance * each.hand.count(card), each.share) for each in openings]
        if total := sum(weight for weight, _ in parts):
            win = sum(weight * share.win for weight, share in parts) / total
            error = math.hypot(*(weight * (share.standard_error or 0) for weight, share in parts))
            cards[card] = Share(win, None if parts[0][1].standard_error is None else error / total)
    return cards


def _match_odds(game: Game, endings: Tallies) -> MatchOdds:
    return match_odds(game, {ending: n / _ROUNDS_A_BATCH for ending, n in endings.items()})


def _sampled_rounds(solution: Solution, face_up: Sequence[Card]) -> Results:
    game, count = solution.game, _BATCHES * _ROUNDS_A_BATCH
    seeds, parts = np.random.default_rng(0).integers(2**63, size=count), []
    for some in seeds.reshape(-1, _ROUNDS_AT_ONCE):
        check_cancelled()
        parts.append(play_rounds(game, [solution] * game.players, some, 0 * some, face_up))
    won, tokens = np.concatenate(parts, axis=1)
    shares = won / np.maximum(1, won.sum(1, keepdims=True))
    seats = map(Share, shares.mean(0).tolist(), (shares.std(0) / count**0.5).tolist())
    chances = endings_of(won, tokens, _BATCHES).items()
    tallies = {ending: np.rint(each * _ROUNDS_A_BATCH).astype(np.int64) for ending, each in chances}
    return Results(tuple(seats), tallies)


# --- What playing the Countess or the King says about the other card, in the table's own play.


class Tell(NamedTuple):
    plays: int
    holds: float
    """The share of those plays in which the tell was true."""
    standard_error: float
    by_counting: float
    """The share if the other card were any of those not yet seen by all."""


def measure_tells(
    game: Game,
    rounds: int,
    *,
    face_up: Sequence[Card] = (),
    seed: int = 0,
    solutions: Solutions | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Tell]:
    """By the tell's words. One whose card was never played is left out."""
    solution, rng = (solutions or default_solutions()).for_game(game), random.Random(seed)
    trials: defaultdict[str, list[tuple[bool, float]]] = defaultdict(list)
    for done, dealt in enumerate(deals(game, rounds, rng, face_up), 1):
        for before, after in pairwise(self_play(solution, dealt, rng)):
            turn = after.turns[len(before.turns) - (before.choice is not None)]
            is_void = before.choice or before.view(turn.seat).board.wastes(turn.play)
            for words, cards in () if is_void else _tells_of(game, turn.play):
                hands = (card for hand in before.hands for card in hand)
                hidden = without((*hands, *before.undrawn), turn.play.card)
                counting = sum(card in cards for card in hidden) / len(hidden)
                trials[words].append((turn.kept in cards, counting))
        if progress:
            progress(done, rounds)
    return {words: _tell(trials[words]) for words in sorted(trials)}


def _tells_of(game: Game, play: Play) -> Iterator[tuple[str, tuple[Card, ...]]]:
    """Those that a play sets off, each with the cards that would make it true."""
    trait, action = game.trait[play.card], game.action[play.card]
    for top in game.traits(Fatal):
        if isinstance(trait, Forced):
            first, *rest = court = (*trait.by, top)
            yield f"{play.card}: keeps {listed([one(first), *rest], 'or')}", court
            yield f"{play.card}: keeps {the(top)}", (top,)
        elif action.has(Swap) and len(play.targets) == 1:
            yield f"{play.card}: hands over {the(top)}", (top,)


def _tell(trials: list[tuple[bool, float]]) -> Tell:
    """A card is played at most once in a standard round, so the trials are independent."""
    plays = len(trials)
    holds, counting = (sum(column) / plays for column in zip(*trials, strict=True))
    return Tell(plays, holds, math.sqrt(holds * (1 - holds) / plays), counting)
