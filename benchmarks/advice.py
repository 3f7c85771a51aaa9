"""The advice against its targets: among our bots, and among two that no rival model contains.

One player follows the advice for `people`, and meets each round's rivals for the first time.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.manual import against_target, label, report
from loveletter.bots.protocols import Policy, ask
from loveletter.coach.advice.verdicts import verdict_from
from loveletter.engines.analysis import Analysis, Odds
from loveletter.engines.sampled.analysing import beliefs_of, counting_odds
from loveletter.engines.sampled.beliefs import Model, Reader, RivalType, read_enough
from loveletter.engines.sampled.core.futures import Endings
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.solution import CompiledPolicy, SampledSolution, stand_in
from loveletter.engines.sampled.valuation import ValuationTask, value_moves
from loveletter.engines.solutions import default_solutions
from loveletter.evaluation import arena
from loveletter.records import write_record
from loveletter.rules import Game, Move, Round, Snapshot, View, sample_rounds
from loveletter.rules.facts import Saw

RELEASE = "00ffae5"
ROOT = Path(__file__).parent.parent
_PLAYERS = {"classic": (3, 4), "2019": (2, 3, 6), "premium": (5, 8), "hobbit": (3,)}
GAMES = [Game(edition, count) for edition, counts in _PLAYERS.items() for count in counts]
BOTS = {"counting": Bot.COUNTING, "novice": Bot.NOVICE, "attacker": Bot.ATTACKER}
STEADY = {Game("2019", 2): 120, Game("2019", 4): 100, Game("premium", 6): 50}  # decisions
_HELD_OUT = "novice", "attacker"
_ROUNDS, _CAREFUL, _LONGER = 300, 4, 16


class Run(NamedTuple):
    games: Sequence[Game]
    effort: float
    seed: int
    workers: int


@dataclass
class Tally:
    """The lists have a sum for each round, since the decisions of one are not independent."""

    gains: list[float] = field(default_factory=list)
    log_losses: list[float] = field(default_factory=list)  # of the beliefs, less counting's
    beliefs: int = 0
    bold: int = 0
    bold_and_right: int = 0
    decisions: int = 0
    trailing: int = 0
    certain_losses: int = 0

    def note_beliefs(self, round: Round, beliefs: Odds, counting_odds: Odds) -> None:
        for seat, belief in beliefs.items():
            true, counting = round.hands[seat][0], counting_odds[seat]
            self.log_losses[-1] += math.log(counting[true] / belief[true])
            self.beliefs += 1
            for card in (card for card in belief if belief[card] >= 0.9 and counting[card] <= 0.6):
                self.bold, self.bold_and_right = self.bold + 1, self.bold_and_right + (card == true)

    def beliefs_text(self) -> str:
        loss, error = mean_and_error(self.log_losses, len(self.log_losses) / self.beliefs)
        return f"{loss:+.3f} ± {error:.3f}; {self.bold_and_right} of {self.bold}"

    def note(self, round: Round, view: View, analysis: Analysis) -> None:
        self.note_beliefs(round, analysis.beliefs, analysis.counting_odds)
        self.decisions += 1
        self.trailing += analysis.coarse
        doomed = [each.move for each in analysis.moves if each.probability and each.win < 0.01]
        self.certain_losses += bool(doomed) and loses_needlessly(view, doomed)


def loses_needlessly(view: View, advised: Sequence[Move]) -> bool:
    """By the rules alone, in rounds that fit the view: one move ends with no token in them all."""
    rounds = list(islice(sample_rounds(view, 0), 100))

    def always_loses(move: Move) -> bool:
        ends = (round.apply(move) for round in rounds)
        return all(map(has_lost, ends))

    def has_lost(end: Round) -> bool:
        seat = view.seat
        has_gained = end.tokens_won[seat] > rounds[0].tokens_won[seat]
        has_bet = any(bet.seat == seat and bet.other not in end.out for bet in end.bets)
        return not has_gained and (end.is_over or (seat in end.out and not has_bet))

    return any(map(always_loses, advised)) and not all(map(always_loses, view.legal_moves))


def network_for(game: Game) -> SampledSolution:
    """In standard two-player classic, the network that stands in for the table in rollouts."""
    if game == Game():
        return stand_in(game)
    return SampledSolution.load(game)


def true_values(
    view: View, moves: Sequence[Move], network: SampledSolution, rival: CompiledPolicy
) -> np.ndarray:
    """In fresh rounds against the real rivals, with the network playing on."""
    real = RivalType("", rival.player_in(view.game), slip=1e-4, whim=1e-4)
    model = Model(network.table.weights, real)
    players, seat = view.game.players, view.seat

    def worth(endings: Endings) -> np.ndarray:
        return np.array([endings.tokens[:, seat] - endings.tokens.mean(1)])

    priors, level = np.ones((players, 1)), np.zeros(len(moves))
    question = ValuationTask(
        view, moves, model, priors, network.table.weights, worth, level, False, moves
    )
    return value_moves(question, seed=1, effort=0.4).last.means[0]


def mix_of(analysis: Analysis) -> dict[Move, float]:
    return {each.move: each.probability for each in analysis.moves if each.probability}


def gain_of(
    mix: Mapping[Move, float],
    other: Mapping[Move, float],
    view: View,
    network: SampledSolution,
    rival: CompiledPolicy,
) -> float:
    """Over the bare network's mix, and summed over a round's decisions, it is the round's gain."""
    changes = {move: mix.get(move, 0) - other.get(move, 0) for move in view.legal_moves}
    changes = {move: change for move, change in changes.items() if abs(change) > 1e-6}
    if not changes:
        return 0.0
    return float(true_values(view, list(changes), network, rival) @ list(changes.values()))


def measure(game: Game, against: str, rounds: int, seed: int) -> Tally:
    solution, network = default_solutions().for_game(game), network_for(game)
    rival = CompiledPolicy(BOTS.get(against, network.table.weights))
    rng, tally = random.Random(f"{seed} {against}"), Tally()
    deals = [Round.shuffled(game, rng, starter=n % game.players) for n in range(rounds)]
    for round in sorted(deals, key=lambda round: round.face_up):
        tally.gains.append(0.0)
        tally.log_losses.append(0.0)
        while (seat := round.to_move) is not None and 0 not in round.out:
            view = round.view(seat)
            if seat or len(view.legal_moves) == 1:
                mix = rival.choose(view)
            else:
                analysis = solution.analyse(view, rivals="people")
                mix, bare = mix_of(analysis), CompiledPolicy.choose(network, view)
                tally.note(round, view, analysis)
                tally.gains[-1] += 100 * gain_of(mix, bare, view, network, rival)
            round = round.apply(*rng.choices(list(mix), list(mix.values())))
    return tally


def mean_and_error(numbers: Sequence[float], scale: float = 1) -> tuple[float, float]:
    return scale * statistics.fmean(numbers), scale * statistics.stdev(numbers) / len(
        numbers
    ) ** 0.5


def with_error(numbers: Sequence[float], scale: float = 1, form: str = ".1f") -> str:
    mean, error = mean_and_error(numbers, scale)
    return f"{mean:{form}} ± {error:{form.lstrip('+')}}"


def steady(run: Run) -> None:
    """The usual advice, judged by a longer look at other deals."""
    for game, count in STEADY.items():
        solution, rng = SampledSolution.load(game), random.Random(run.seed)
        count = math.ceil(count * run.effort)
        choices = (view for view in positions(game, run.seed) if len(view.legal_moves) > 1)
        losses, lags, errors, careful_errors, apart = [], [], [], [], 0
        for view in rng.sample([*islice(choices, 10 * count)], count):
            mixes = [mix_of(solution.analyse(view, effort=each)) for each in (1, _CAREFUL)]
            longer = solution.analyse(view, seed=1, effort=_LONGER, also=mixes[0] | mixes[1])
            judged, careful = (
                [(share, verdict_from(longer, view, move)) for move, share in mix.items()]
                for mix in mixes
            )
            best = max(each.value_pp for each in judged[0][1].advice.moves)
            losses.append(sum(share * verdict.loss_pp for share, verdict in judged))
            lags.append(best - sum(share * verdict.played.value_pp for share, verdict in judged))
            errors.append(sum(share * verdict.grade.is_error for share, verdict in judged))
            careful_errors.append(sum(share * each.grade.is_error for share, each in careful))
            apart += not any(verdict.played.probability for _, verdict in judged)
        cells = {
            "Decisions": f"{count}",
            "Loss, pp": with_error(losses, form=".2f"),
            "Behind the best move, pp": with_error(lags, form=".2f"),
            "No move shared": f"{apart} ({apart / count:.1%})",
            "Graded an error, %": with_error(errors, 100),
            f"At an effort of {_CAREFUL}, %": with_error(careful_errors, 100),
        }
        report("advice", "steady", label(game), cells)


def play(run: Run) -> None:
    games, effort, seed, workers = run
    print("Targets: log-loss not above counting's; bold beliefs 85% right; under 1% trailing;")
    print("no certain loss; +1.5 pp among counting and tables, and not behind among the others")
    cells, tallies = list(product(games, ["table", *BOTS])), []
    with ProcessPoolExecutor(workers) as pool:
        jobs = [pool.submit(measure, *cell, math.ceil(_ROUNDS * effort), seed) for cell in cells]
        for (game, against), job in zip(cells, jobs, strict=True):
            tallies.append(tally := job.result())
            among = f"`{against}`"
            report("advice", "gain", label(game), {among: with_error(tally.gains, form="+.1f")})
            if against not in _HELD_OUT:  # `beliefs` measures those in more rounds.
                report("advice", "beliefs", label(game), {among: tally.beliefs_text()})
    losses, decisions = sum(t.certain_losses for t in tallies), sum(t.decisions for t in tallies)
    trailing = sum(tally.trailing for tally in tallies)
    print(f"Of {decisions:,} decisions, {trailing} trailed and {losses} lost needlessly")


def beliefs(run: Run) -> None:
    games, effort, seed, _ = run
    print("Beliefs alone, in more rounds, of a table among the bots that no model contains")
    for game, against in product(games, _HELD_OUT):
        table, rng, tally = SampledSolution.load(game), random.Random(seed), Tally()
        model, rival = table.sampler.models["people"], CompiledPolicy(BOTS[against])
        priors = np.tile(model.prior, (game.players, 1))
        for number in range(math.ceil(4 * _ROUNDS * effort)):
            round = Round.shuffled(game, rng, starter=number % game.players)
            tally.log_losses.append(0.0)
            while (seat := round.to_move) is not None and 0 not in round.out:
                view = round.view(seat)
                if seat == 0:
                    found = read_enough([Reader(view, model, priors, 0)], 2000, 12_000).beliefs(
                        view
                    )
                    counted = counting_odds(view)
                    tally.note_beliefs(round, beliefs_of(view, found, counted), counted)
                mix = (rival if seat else table).choose(view)
                round = round.apply(*rng.choices(list(mix), list(mix.values())))
        report("advice", "beliefs", label(game), {f"`{against}`": tally.beliefs_text()})


def certified(run: Run) -> None:
    """The advice's gain on the network, and then the network's on the exact table, in real play."""
    print("Two-player classic with `people`, over the table (target: ahead of it against counting,")
    print("and not behind against the others)")
    game, effort, seed = Game(), run.effort, run.seed

    def share(policy: Policy, bot: Bot, rounds: int) -> tuple[float, float]:
        seats = [policy, CompiledPolicy(bot)]
        score = arena.play(game, seats, math.ceil(rounds * effort), seed=seed).scores[0]
        return 100 * score.win, 100 * score.standard_error

    for name, bot in BOTS.items():
        tally = measure(game, name, math.ceil(2 * _ROUNDS * effort), seed)
        parts = mean_and_error(tally.gains), share(network_for(game), bot, 400_000)
        table, table_error = share(default_solutions().for_game(game), bot, 40_000)
        gain = sum(mean for mean, _ in parts) - table
        error = math.hypot(table_error, *(error for _, error in parts))
        report("advice", "certified", label(game), {f"`{name}`": f"{gain:+.1f} ± {error:.1f}"})


def taken_up(round: Round) -> View:
    """The mover's view if they had noted nothing, but recall any card that they are sure of."""
    game, view = round.game, round.view(round.to_move)
    seats = sorted(view.board.survivors, key=lambda seat: (seat - view.seat) % game.players)
    sure = [seat for seat in seats[1:] if len(view.possible_cards(seat)) == 1]
    known = tuple(Saw(view.seat, seat, round.hands[seat][0]) for seat in sure)
    bets = tuple((bet.seat, bet.other) for bet in round.bets)
    table = Snapshot(round.discards, round.out, round.protected, round.marked, bets, known)
    cards = [*round.face_up, *(round.hands[seat][0] for seat in seats), view.drawn, *round.undrawn]
    return Round.stacked(game, cards, starter=view.seat, snapshot=table).view(view.seat)


def snapshots(run: Run) -> None:
    """Each round has its own kind of rival, and each move is valued against them afresh."""
    print("What is lost by asking from a snapshot at every turn, and not with the whole history")
    for game in run.games:
        solution, rng = SampledSolution.load(game), random.Random(run.seed)
        rivals = [CompiledPolicy(each) for each in (solution.table.weights, *BOTS.values())]
        losses, log_losses = np.zeros((2, math.ceil(_ROUNDS * run.effort)))
        decisions = beliefs = 0
        for number, rival in zip(range(len(losses)), cycle(rivals), strict=False):
            round = Round.shuffled(game, rng, starter=rng.randrange(game.players))
            while (seat := round.to_move) is not None and 0 not in round.out:
                view = round.view(seat)
                mix = (rival if seat else solution).choose(view)
                if seat == 0 and view.turns and view.drawn and len(view.legal_moves) > 1:
                    whole, part = solution.analyse(view), solution.analyse(taken_up(round))
                    mix = mix_of(whole)
                    losses[number] += 100 * gain_of(mix, mix_of(part), view, solution, rival)
                    for other, belief in whole.beliefs.items():
                        true = round.hands[other][0]
                        log_losses[number] += math.log(belief[true] / part.beliefs[other][true])
                    decisions, beliefs = decisions + 1, beliefs + len(whole.beliefs)
                round = round.apply(*rng.choices(list(mix), list(mix.values())))
        cells = {
            "Rounds": f"{len(losses)}",
            "Lost, pp a round": with_error(losses),
            "Lost, pp a decision": with_error(losses, len(losses) / decisions),
            "Log-loss of the beliefs": with_error(log_losses, len(losses) / beliefs, "+.2f"),
        }
        report("advice", "snapshots", label(game), cells)


def eight(run: Run) -> None:
    print("CPU time for advice with eight players, and with six (target: 2 ×)")
    games = Game("premium", 8), Game("premium", 6), Game("2019", 6)
    solutions, times = [*map(SampledSolution.load, games)], []
    views = zip(*(islice(positions(game, run.seed), 0, None, 3) for game in games), strict=True)
    for each in islice(views, 1 + math.ceil(100 * run.effort)):  # The first loads the code.
        times.append([])
        for solution, view in zip(solutions, each, strict=True):
            started = time.process_time()
            solution.analyse(view)
            times[-1].append(time.process_time() - started)
    for name, summary in ("median", np.median), ("mean", np.mean), ("slowest", np.max):
        ours, *others = summary(times[1:], 0)
        ratios = (f"{ours / t:.2f} × {label(g)}" for g, t in zip(games[1:], others, strict=True))
        print(f"  {name}: {ours:.2f} s; {'; '.join(ratios)}")


_TIMER = """
import json, sys, time, loveletter
for line in sys.stdin:
    view = loveletter.read_record(json.loads(line)).view()
    started = time.process_time()
    loveletter.advise(view, seed=0)
    print(time.process_time() - started, flush=True)
"""


def positions(game: Game, seed: int) -> Iterator[View]:
    """From play between tables and between counting bots, by turns."""
    rng = random.Random(seed)
    while True:
        for policy in (SampledSolution.load(game), CompiledPolicy(Bot.COUNTING)):
            round = Round.shuffled(game, rng)
            while (seat := round.to_move) is not None:
                yield (view := round.view(seat))
                mix = ask(policy, view)
                round = round.apply(*rng.choices(list(mix), list(mix.values())))


def speed(run: Run) -> None:
    games, effort, seed, _ = run
    print(f"CPU time for advice against commit {RELEASE}'s, position by position")
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "solver"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with timer(ROOT) as ours, timer(Path(folder)) as theirs:
            for game in games:
                views = list(islice(positions(game, seed), math.ceil(100 * effort)))
                for view in (views[0], *(view for view in views if view.deck_size == 0)):
                    seconds_for(view, ours), seconds_for(view, theirs)  # loads code and tables
                times = [(seconds_for(view, ours), seconds_for(view, theirs)) for view in views]
                found = (("median", np.median(times, 0)), ("slowest", np.max(times, 0)))
                ratios = (f"{name} {new:.2f} s, {new / old:.2f} ×" for name, (new, old) in found)
                against_target("advice", label(game), "; ".join(ratios), "1.5 ×")


def timer(checkout: Path) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-c", _TIMER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(checkout / "solver")},
    )


def seconds_for(view: View, timer: "subprocess.Popen[str]") -> float:
    print(json.dumps(write_record(view)), file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def main() -> None:
    every = steady, play, beliefs, certified, snapshots, speed, eight
    parts = {part.__name__: part for part in every}
    games = {f"{game.edition.name}-{game.players}": game for game in GAMES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--games", nargs="+", choices=games, default=list(games))
    parser.add_argument("--effort", type=float, default=1, help="scales the work")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not 0.01 <= arguments.effort < math.inf:
        parser.error("--effort must be at least 0.01")
    chosen = [games[name] for name in arguments.games]
    parts[arguments.part](Run(chosen, arguments.effort, arguments.seed, arguments.workers))


if __name__ == "__main__":
    main()
