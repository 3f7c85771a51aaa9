"""What separates two moves, found by asking which of their differences can account for the gap."""

import math
import re
from collections.abc import Sequence

from loveletter.coach.advice import AdvisedMove
from loveletter.coach.claims import Claim
from loveletter.coach.wording import listed, percent
from loveletter.policies.stakes import score_matters
from loveletter.rules import Card, Effect, Return, View
from loveletter.rules.moves import without

CLOSE_PP = 2.0
_ENOUGH = 1 / 3  # of the gap, for one cause to be named


def separation(
    view: View, moves: Sequence[AdvisedMove], cases: Sequence[Sequence[Claim]]
) -> Claim | None:
    """`cases` are the claims about the two moves. It is `None` if they show the reason already."""
    (worse, against), (better, in_favour) = sorted(
        zip(moves, cases, strict=True), key=lambda each: each[0]._gain_pp
    )
    gap_pp = better._gain_pp - worse._gain_pp
    noise_pp = 2 * math.hypot(*(move.standard_error_pp or 0 for move in moves))
    if gap_pp < max(CLOSE_PP, noise_pp):
        return Claim("close", _closeness(view, better, worse, gap_pp))
    extra_pp = min(gap_pp, gap_pp - 100 * (better.win - worse.win))
    if extra_pp >= (1 - _ENOUGH) * gap_pp and (
        claim := _beyond_the_round(view, better, worse, extra_pp)
    ):
        return claim

    risks = [_chance(case, "knocked out") for case in (in_favour, against)]
    hits = _chance(in_favour, "knock out") - _chance(against, "knock out")
    rivals = view.game.players - len(view.out) - 1
    if_alive = better.win / max(0.05, 1 - (better._prospect.out_soon or risks[0]))
    a_knock_out = 1 - worse.win if rivals == 1 else 1.5 * better.win / rivals
    at_once = if_alive * (risks[1] - risks[0]) + a_knock_out * hits
    safe, exposed = better._prospect.out_soon, worse._prospect.out_soon
    danger = 0.0
    if safe is not None and exposed is not None:
        danger = if_alive * ((exposed - risks[1]) - (safe - risks[0]))
        if danger > at_once and danger >= _ENOUGH * gap_pp / 100 and exposed > safe:
            odds = _after(better, worse, percent(safe), percent(exposed))
            return Claim("danger", f"You are knocked out{_soon(view)} {odds}")
    if at_once >= _ENOUGH * gap_pp / 100 or view.deck_size + view.is_returning == 0:
        return None
    return _later(view, better, worse)


def _closeness(view: View, better: AdvisedMove, worse: AdvisedMove, gap_pp: float) -> str:
    if gap_pp < CLOSE_PP and not better.win and not worse.win:
        return "Neither stands a chance in this round"
    close = "close" if gap_pp < CLOSE_PP else "too close for this sample to tell apart"
    if abs(100 * (better.win - worse.win) - gap_pp) < 2 * CLOSE_PP:
        return f"The two are {close}"
    prize = "the match" if score_matters(view) else "all the tokens at stake"
    return f"For {prize}, the two are {close}"


def _after(better: AdvisedMove, worse: AdvisedMove, more: str, less: str) -> str:
    first, second = (re.sub("^return ", "returning ", move.text) for move in (better, worse))
    return f"{more} of the time after {first}, and {less} after {second}"


def _soon(view: View) -> str:
    left = view.deck_size + (len(view.hand) - 1) * view.is_returning
    return " before your next turn" if left >= view.game.players - len(view.out) else ""


def _chance(case: Sequence[Claim], topic: str) -> float:
    return sum(claim.chance or 0 for claim in case if claim.topic == topic)


def _beyond_the_round(
    view: View, better: AdvisedMove, worse: AdvisedMove, extra_pp: float
) -> Claim | None:
    """The part of the gap that does not show in the chance of winning the round."""
    more, less = better._prospect.spy_token or 0, worse._prospect.spy_token or 0
    if 100 * (more - less) >= extra_pp / 2:
        odds = _after(better, worse, percent(more), percent(less))
        return Claim("tokens", f"You get the Spy's token {odds}")
    if score_matters(view) and better.match_win is not None and worse.match_win is not None:
        rivals = {seat: had for seat, had in enumerate(view.tokens) if seat != view.seat}
        most = max(rivals.values())
        leaders = [view.names[seat] for seat, had in rivals.items() if had == most]
        lead = f"{listed(leaders)} on {most} of {view.game.tokens_to_win} tokens"
        odds = _after(better, worse, f"{better.match_win:.1%}", f"{worse.match_win:.1%}")
        return Claim("match", f"With {lead}, you win the match {odds}")
    if Card.SPY in view.game.all_cards:
        gap = f"{extra_pp:.0f} of the {better._gain_pp - worse._gain_pp:.0f} pp between them"
        return Claim("tokens", f"Who gets the Spy's token, or shares the round, makes up {gap}")
    return None


def _later(view: View, better: AdvisedMove, worse: AdvisedMove) -> Claim:
    """This turn's chances do not account for it, so it lies in what each move leaves behind."""
    good, bad = _left_with(view, better), _left_with(view, worse)
    cause = "" if good == bad else f", with {good} in place of {bad}"
    safe, exposed = better._prospect.out_soon, worse._prospect.out_soon
    if safe is None or exposed is None:
        return Claim("later", f"{better.text} gains in the turns that follow{cause}")
    wins = (
        percent(min(1, m.win / max(1e-9, 1 - out))) for m, out in ((better, safe), (worse, exposed))
    )
    odds = "unless you are knocked out{}, you win {} against {}".format(_soon(view), *wins)
    return Claim("later", f"{better.text} gains later{cause}: {odds}")


def _left_with(view: View, advised: AdvisedMove) -> str:
    move = advised.move
    if isinstance(move, Return):
        return f"the {without(view.hand, *move.cards)[0]}"
    effect, kept = view.game.effect[move.card], f"the {without(view.hand, move.card)[0]}"
    if effect is Effect.EXCHANGE and view.deck_size:
        return "your pick of the cards"
    if move.target is None:
        return kept
    if effect is Effect.TRADE:
        return f"{view.names[move.target]}'s card"
    if effect is Effect.LOOK:
        return f"{kept} and a sight of {view.names[move.target]}'s card"
    return "a new card" if move.target == view.seat else kept
