"""Search in two-player classic against its targets.

    python -m benchmarks.resolving [--set-ups N] [--rounds N]

Set-ups are drawn by their chances, and errors are those between set-ups.
"""

import argparse
import functools
import math
import random
import statistics
import time
from collections import defaultdict

import numpy as np

from benchmarks.exact import iteration_seconds, row, trained
from benchmarks.manual import report
from loveletter import Solutions
from loveletter.bots import built_in
from loveletter.engines.exact.core import resolving
from loveletter.engines.exact.core.answers import answer, spot_after
from loveletter.engines.exact.core.packing import NO_CARD, unpack
from loveletter.engines.exact.core.resolving import search
from loveletter.engines.exact.core.response import best_move_worths
from loveletter.engines.exact.core.served import MINE_STRICT, Served, below, serve
from loveletter.engines.exact.core.strategy import policy_of
from loveletter.engines.exact.files import find_exact_table
from loveletter.engines.exact.set_ups import SetUp, set_ups_of
from loveletter.engines.exact.solution import warm_up_queries, warm_up_search
from loveletter.engines.exact.views import history_of, moves_as_steps
from loveletter.engines.store import BUNDLED
from loveletter.evaluation.rounds import self_play
from loveletter.rules import Game, Move, Round, View

GAME, SOLUTIONS = Game(), Solutions(BUNDLED)


def with_error(figures: list[float], unit: str) -> str:
    error = statistics.stdev(figures) / math.sqrt(len(figures))
    return f"{statistics.fmean(figures):.2f} ± {error:.2f}{unit}"


def compare(measure: str, table: str, searched: str) -> None:
    report("solution", "search", measure, {"The table": table, "With search": searched})


def between_card_counters(chosen: list[SetUp], rounds: int, rng: random.Random) -> None:
    solution, seconds, failed = SOLUTIONS.for_game(GAME), defaultdict(list), []
    resolve = resolving.resolve

    def timed(old, spot, tolerance_pp):
        started = time.process_time()
        found = resolve(old, spot, tolerance_pp)
        seconds[sum(unpack(spot.key)[0])].append(time.process_time() - started)
        failed.append(found is None)
        return found

    resolving.resolve = timed
    shares, decisions = {False: [], True: []}, 0
    for set_up in chosen:
        deals = (Round.shuffled(GAME, rng, face_up=set_up.face_up) for _ in range(rounds))
        steps = (step for deal in deals for step in self_play(built_in.counting, deal, rng))
        views = [step.view(step.to_move) for step in steps if not step.is_over]
        decisions += len(views)
        for searches, found in shares.items():
            coarse = (solution.analyse(view, search=searches).coarse for view in views)
            found.append(100 * statistics.fmean(coarse))
    resolving.resolve = resolve

    before, after = (with_error(found, "%") for found in shares.values())
    compare("Decisions of `counting` bots where the mix trails a move by over 2 pp", before, after)
    missed = f"{sum(failed)} of {len(failed)}, in {decisions:,} decisions"
    compare("Re-solves that missed their tolerance, and were not used", "", missed)
    for unseen, times in sorted(seconds.items()):
        print(f"  {unseen} unseen: median {np.median(times):.3f} s, slowest {max(times):.3f} s")
    iterations = np.median(seconds[9]) / iteration_seconds(trained())
    row("A re-solve with nine unseen cards", f"{iterations:.1f} iterations on a full set-up", "8")


class Duel:
    """The searching player, and a rival who makes the best response to whatever is in charge."""

    def __init__(self, set_up: SetUp) -> None:
        table = find_exact_table(SOLUTIONS.store, set_up)
        self.certificate_pp = table.certificate.exploitability_pp
        self._table = serve(table.strategy(set_up.positions()))
        self._kept: dict[object, object] = {}

    def _remember(self, key, work):
        if key not in self._kept:
            self._kept[key] = work()
        return self._kept[key]

    def rise_pp(self, round: Round, seat: int, rng: random.Random) -> float:
        """The sum of what a round's re-solves add to the best result of the rival's true card."""
        served, start, total = self._table, 0, 0.0
        while not round.is_over:
            view, steps = round.view(round.to_move), history_of(round.view(seat))
            if view.seat != seat:
                round = round.apply(self._best_move(served, steps[start:], view))
                continue
            found = search(self._table, steps, self._remember)
            if found and not len(found.steps):
                served, start = found.served, len(steps)
                total += float(found.rises_pp[GAME.index[round.hands[1 - seat][0]]])
            moves = moves_as_steps(GAME.edition, view.legal_moves, seat, view.hand)
            mix = answer(served, steps[start:], moves, with_outlooks=False).probabilities
            round = round.apply(*rng.choices(view.legal_moves, mix))
        return total

    def _best_move(self, served: Served, steps: np.ndarray, view: View) -> Move:
        spot = spot_after(served, steps, viewer_moves=False)
        key = id(served), spot.node, spot.lead, spot.ranges.tobytes()
        worths = self._remember(key, functools.partial(_move_worths, served, spot))
        asked = moves_as_steps(GAME.edition, view.legal_moves, view.seat, view.hand).tolist()

        def worth(index: int) -> float:
            card, target, guess, kept, _ = asked[index]
            found = worths.get((card, target, guess), worths.get((card, target, NO_CARD)))
            return -math.inf if found is None else found[kept]

        return view.legal_moves[max(range(len(asked)), key=worth)]


def _move_worths(served: Served, spot) -> dict[tuple[int, int, int], np.ndarray]:
    rest = below(served, spot.key, spot.node)
    positions = rest.graph.positions
    worths = best_move_worths(rest.graph, policy_of(rest), spot.ranges[MINE_STRICT], spot.lead)
    first = positions.at["first_move"][rest.graph.nodes["position"][0]]
    moves = positions.moves[first : first + len(worths)][["card", "target", "guess"]]
    return dict(zip(moves.tolist(), worths, strict=True))


def whole_game(chosen: list[SetUp], rounds: int, rng: random.Random) -> None:
    """A rival who also planned for the re-solves could gain more, so this estimate is a low one."""
    falls, certificates = [], []
    for set_up in chosen:
        duel = Duel(set_up)
        deals = (Round.shuffled(GAME, rng, face_up=set_up.face_up) for _ in range(rounds))
        falls.append(-statistics.fmean(duel.rise_pp(d, n % 2, rng) for n, d in enumerate(deals)))
        certificates.append(duel.certificate_pp)
    left = [certificate - fall for certificate, fall in zip(certificates, falls, strict=True)]
    errors = with_error(certificates, " pp"), with_error(left, " pp")
    compare("Exploitability, an estimate from below", *errors)


def main() -> None:
    parts = {"counters": between_card_counters, "whole": whole_game}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--set-ups", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=40, help="in each set-up")
    parser.add_argument("--only", choices=parts, nargs="+", default=[*parts])
    options, rng = parser.parse_args(), random.Random(1)
    warm_up_queries()
    warm_up_search()
    chances = [set_up.probability for set_up in set_ups_of(GAME)]
    chosen = rng.choices(set_ups_of(GAME), chances, k=options.set_ups)
    for name in options.only:
        parts[name](chosen, options.rounds, rng)


if __name__ == "__main__":
    main()
