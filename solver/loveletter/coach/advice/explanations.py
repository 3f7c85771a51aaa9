"""Why a move is good or bad, in a few sentences made from the position's own numbers."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from loveletter.coach.advice.advising import Advice, AdvisedMove
from loveletter.coach.advice.claims import Claim, claims_about
from loveletter.coach.advice.themes import ENDGAME_CARDS
from loveletter.coach.wording import listed, percent, the
from loveletter.engines.deductions import is_fatal
from loveletter.engines.sampled import score_matters
from loveletter.errors import LoveLetterError
from loveletter.rules import Answer, Card, Move, Play, Return, Seat, View, steps
from loveletter.rules.facts import Discarded, Swapped
from loveletter.rules.moves import cards_named, without

# --- What separates two moves, found by asking which of their differences can account for the gap.

CLOSE_PP = 2.0
_ENOUGH = 1 / 3  # of the gap, for one cause to be named
_KNOCK_OUT_WORTH = 1.5  # with several rivals, times the chance of winning over their number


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

    gap, at_once = gap_pp / 100, _gained_at_once(view, (better, worse), (in_favour, against))
    safe, exposed = better._prospect.out_soon, worse._prospect.out_soon
    if safe is None or exposed is None:
        if _is_safer(view, better, in_favour, against):
            return None
    elif exposed > safe:
        own_risk = _chance(against, "knocked out") - _chance(in_favour, "knocked out")
        danger = _win_if_spared(better) * (exposed - safe - own_risk)
        if danger > at_once and danger >= _ENOUGH * gap:
            odds = _after(better, worse, percent(safe), percent(exposed))
            return Claim("danger", f"You are knocked out{_soon(view)} {odds}")
    if at_once >= _ENOUGH * gap or view.deck_size + view.is_returning == 0:
        return None
    return _later(view, better, worse)


def _gained_at_once(
    view: View, moves: Sequence[AdvisedMove], cases: Sequence[Sequence[Claim]]
) -> float:
    """Roughly what the first move gains on the second by this turn's knock-outs and tokens."""
    hits = [_chance(case, "knock out") for case in cases]
    risks = [_chance(case, "knocked out") for case in cases]
    rivals = view.game.players - len(view.out) - 1
    if rivals > 1:
        a_risk, a_hit = _win_if_spared(moves[0]), _KNOCK_OUT_WORTH * moves[0].win / rivals
    else:  # The move that settles less shows what playing on is worth.
        quiet = int(hits[1] + risks[1] < hits[0] + risks[0])
        a_risk = (moves[quiet].win - hits[quiet]) / max(0.01, 1 - hits[quiet] - risks[quiet])
        a_hit = 1 - a_risk
    earned = [
        (hit + _chance(case, "tokens")) * _can_earn(view, move)
        for move, case, hit in zip(moves, cases, hits, strict=True)
    ]
    return a_hit * (hits[0] - hits[1]) - a_risk * (risks[0] - risks[1]) + earned[0] - earned[1]


def _can_earn(view: View, advised: AdvisedMove) -> bool:
    return isinstance(advised.move, Play) and view.game.action[advised.move.card].has(steps.Earn)


def _is_safer(
    view: View, better: AdvisedMove, in_favour: Sequence[Claim], against: Sequence[Claim]
) -> bool:
    """By the rules alone, where the danger has not been measured."""
    protects = isinstance(better.move, Play) and view.game.action[better.move.card].has(
        steps.Protect
    )
    shown = [any(claim.topic == "gives away" for claim in case) for case in (in_favour, against)]
    return protects or shown == [False, True]


def _closeness(view: View, better: AdvisedMove, worse: AdvisedMove, gap_pp: float) -> str:
    if gap_pp < CLOSE_PP and not better.win and not worse.win:
        return "Neither stands a chance in this round"
    close = "close" if gap_pp < CLOSE_PP else "too close for this sample to tell apart"
    if abs(100 * (better.win - worse.win) - gap_pp) < 2 * CLOSE_PP:
        return f"The two are {close}"
    prize = "the match" if score_matters(view) else "all the tokens at stake"
    return f"For {prize}, the two are {close}"


def _after(
    better: AdvisedMove, worse: AdvisedMove, more: str, less: str, unit: str = "of the time"
) -> str:
    return f"{more} {unit} after {_doing(better)}, and {less} after {_doing(worse)}"


def _doing(move: AdvisedMove) -> str:
    """A move as the subject of a sentence."""
    return re.sub(r"^(return|keep|discard)\b", r"\1ing", move.text)


def _soon(view: View) -> str:
    left = view.deck_size + (len(view.hand) - 1) * view.is_returning
    return " before your next turn" if left >= view.game.players - len(view.out) else ""


def _chance(case: Sequence[Claim], topic: str) -> float:
    return sum(claim.chance or 0 for claim in case if claim.topic == topic)


def _beyond_the_round(
    view: View, better: AdvisedMove, worse: AdvisedMove, extra_pp: float
) -> Claim | None:
    """The part of the gap that does not show in the chance of winning the round."""
    token = _other_token(view)
    more, less = better._prospect.other_tokens or 0, worse._prospect.other_tokens or 0
    if token and 100 * (more - less) >= extra_pp / 2:
        if view.game.traits(steps.SoleBonus):  # It is paid once at most, so the mean is a chance.
            odds = _after(better, worse, percent(more), percent(less))
            return Claim("tokens", f"You get {token} {odds}")
        means = _after(better, worse, f"{more:.2f}", f"{less:.2f}", "tokens on average")
        return Claim("tokens", f"Besides any for the round, you earn {means}")
    if score_matters(view) and better.match_win is not None and worse.match_win is not None:
        rivals = {seat: had for seat, had in enumerate(view.tokens) if seat != view.seat}
        most = max(rivals.values())
        leaders = [view.names[seat] for seat, had in rivals.items() if had == most]
        lead = f"With {listed(leaders)} on {most} of {view.game.goal} tokens"
        odds = _after(better, worse, f"{better.match_win:.1%}", f"{worse.match_win:.1%}")
        return Claim("match", f"{lead if most else 'At this score'}, you win the match {odds}")
    if token:
        gap = f"{extra_pp:.0f} of the {better._gain_pp - worse._gain_pp:.0f} pp between them"
        return Claim("tokens", f"Who gets {token}, or shares the round, makes up {gap}")
    return None


def _other_token(view: View) -> str | None:
    """What the tokens that do not come from winning a round are called, if the game has any."""
    game = view.game
    payers = [
        card
        for card in dict.fromkeys(game.all_cards)
        if isinstance(game.trait[card], steps.SoleBonus | steps.Consolation)
        or any(map(game.action[card].has, (steps.Earn, steps.Bet)))
    ]
    if len(payers) > 1:
        return "a token from a card"
    return f"{the(payers[0])}'s token" if payers else None


def _later(view: View, better: AdvisedMove, worse: AdvisedMove) -> Claim:
    """This turn's chances do not account for it, so it lies in what each move leaves behind."""
    good, bad = _left_with(view, better), _left_with(view, worse)
    cause = "" if good == bad else f", with {good} in place of {bad}"
    more, less = (percent(_win_if_spared(move)) for move in (better, worse))
    if better._prospect.out_soon is None or _win_if_spared(better) < _win_if_spared(worse) + 0.02:
        return Claim("later", f"{_doing(better)} gains in the turns that follow{cause}")
    odds = f"unless you are knocked out{_soon(view)}, you win {more} against {less}"
    return Claim("later", f"{_doing(better)} gains later{cause}: {odds}")


def _win_if_spared(move: AdvisedMove) -> float:
    return min(1.0, move.win / max(1e-9, 1 - (move._prospect.out_soon or 0)))


def _left_with(view: View, advised: AdvisedMove) -> str:
    move = advised.move
    if isinstance(move, Answer):
        return "a new card" if move.discards else the(view.hand[0])
    if isinstance(move, Return):
        return the(without(view.hand, *move.cards)[0])
    action, kept = view.game.action[move.card], the(without(view.hand, move.card)[0])
    rivals = [f"{view.names[seat]}'s" for seat in move.targets if seat in view.board.rivals]
    if action.has(steps.Exchange) and view.deck_size:
        return "your pick of the cards"
    if action.has(steps.Swap) and len(rivals) == 1:
        return f"{rivals[0]} card"
    if action.has(steps.Look) and move.look is not None:
        return f"{kept} and a sight of {view.names[move.look]}'s card"
    if action.has(steps.Look) and rivals:
        return f"{kept} and a sight of {listed(rivals)} card{'s' * (len(rivals) > 1)}"
    if action.has(steps.Bet) and rivals:
        return f"{kept} and a bet on {view.names[move.targets[0]]}"
    return "a new card" if action.has(steps.Redraw) and move.target == view.seat else kept


# --- Why a move is good or bad, in a few sentences made from the position's own numbers.

_CLAIMS_A_MOVE = 2
_TELLING_SHIFT = 0.05  # of a card's chance, from counting to belief
_TELLING_LEAN = 0.5  # of the card's mean value


class Explanation(NamedTuple):
    text: str
    """It calls the view's player `you`."""
    claims: tuple[Claim, ...]
    """What the text states, each with its number."""


def explain(view: View, advice: Advice, move: Move | None = None) -> Explanation:
    """Why `advice` recommends its move, set against `move` or else against the best other."""
    advised = {each.move: each for each in advice.moves}
    if advised.keys() != set(view.legal_moves):
        raise LoveLetterError("that advice is for another view")
    if move is not None and move not in advised:
        raise LoveLetterError(f"that is not one of {view.name}'s legal moves")
    best = advice.recommended
    moves = (
        [best, *_runner_up(view, advice)] if move in (None, best.move) else [advised[move], best]
    )
    cases = [claims_about(view, advice.beliefs, each.move) for each in moves]
    if moves[0] is best and _texts(cases[0]) == _texts(cases[-1]):
        moves, cases = moves[:1], cases[:1]
    reason = separation(view, moves, cases) if len(moves) == 2 else None
    if len(moves) == 2 and not _is_showdown_a_reason(view, moves, cases):
        cases = [[*_without_odds(case)] for case in cases]
    shared = set.intersection(*map(_texts, cases))
    if len(moves) == 1:  # Far from the showdown, the card kept matters only by comparison.
        is_early = view.deck_size > ENDGAME_CARDS
        shared = {claim.text for claim in cases[0] if is_early and claim.topic == "showdown"}
    cases = [_telling(case, shared) for case in cases]
    sentence = "; ".join(map(_case, moves, cases))
    readings = _readings(view, advice, [best.move, *(each.move for each in moves)])
    asides = [claim for claim in (reason, next(readings, None)) if claim]
    sentences = [sentence, *(claim.text for claim in asides)]
    text = " ".join(f"{_opening(sentence, view)}." for sentence in sentences)
    return Explanation(text, (*chain(*cases), *asides))


def _texts(claims: list[Claim]) -> set[str]:
    return {claim.text for claim in claims}


def _is_showdown_a_reason(view: View, moves: list[AdvisedMove], cases: list[list[Claim]]) -> bool:
    """Not while it is far off, nor where the cards compare in favour of the worse move."""
    chances = [next((c.chance for c in case if c.topic == "showdown"), None) or 0 for case in cases]
    better = int(moves[1]._gain_pp > moves[0]._gain_pp)
    is_near = view.deck_size <= ENDGAME_CARDS
    return not view.deck_size or (is_near and chances[better] > chances[1 - better])


def _without_odds(case: list[Claim]) -> Iterator[Claim]:
    """The showdown's claim just names the card kept, unless another has done that."""
    named = {claim.card for claim in case if claim.text.startswith("leaves ")}
    for claim in case:
        if claim.topic != "showdown":
            yield claim
        elif claim.card and claim.card not in named:
            yield Claim("showdown", f"keeps {the(claim.card)}", claim.move, card=claim.card)


def _opening(sentence: str, view: View) -> str:
    """A player's name keeps its letter case."""
    return sentence if sentence.startswith(view.names) else sentence[0].upper() + sentence[1:]


def _runner_up(view: View, advice: Advice) -> list[AdvisedMove]:
    """The most tempting other move: a sure knock-out, or else the best with the other card."""
    best = advice.recommended

    def rank(other: AdvisedMove) -> tuple[bool, bool, float]:
        first = claims_about(view, advice.beliefs, other.move)[0]
        is_sure = first.topic == "knock out" and first.chance == 1 and other.loss_pp >= CLOSE_PP
        return is_sure, _spent(other.move) != _spent(best.move), other._gain_pp

    others = [m for m in advice.moves if m.move != best.move and not is_fatal(view, m.move)]
    return sorted(others, key=rank)[-1:]


def _spent(move: Move) -> list[Card]:
    if isinstance(move, Answer):
        return []
    return [move.card] if isinstance(move, Play) else sorted(move.cards)


def _telling(claims: list[Claim], idle: set[str]) -> list[Claim]:
    """The first few that are not idle. The showdown's goes last, as it ends in a clause."""
    chosen = ([claim for claim in claims if claim.text not in idle] or claims)[:_CLAIMS_A_MOVE]
    return sorted(chosen, key=lambda claim: claim.topic == "showdown")


def _case(move: AdvisedMove, claims: list[Claim]) -> str:
    error = f" ± {move.standard_error_pp:.0f}" if (move.standard_error_pp or 0) >= 0.5 else ""
    return f"{move.text} (wins {percent(move.win)}{error}) {listed(c.text for c in claims)}"


def _readings(view: View, advice: Advice, moves: list[Move]) -> Iterator[Claim]:
    """What is known of the rivals, beyond counting. The moves' targets and guesses come first."""
    rivals = [view.names.index(name) for name in advice.beliefs]
    plays = [move for move in moves if isinstance(move, Play)]
    aims = [(seat, cards_named(view.game, play)) for play in plays for seat in play.targets]
    aims = [(seat, named) for seat, named in aims if seat in view.board.rivals]
    for seat, named in aims or [(seat, frozenset()) for seat in rivals]:
        name = view.names[seat]
        guess = max(
            view.game.sorted(named), key=lambda c: advice.beliefs[name].get(c, 0), default=None
        )
        if claim := _reading(view, seat, advice.beliefs[name], advice.counting_odds[name], guess):
            yield claim


def _reading(
    view: View,
    seat: Seat,
    belief: Mapping[Card, float],
    counting: Mapping[Card, float],
    guess: Card | None,
) -> Claim | None:
    name = view.names[seat]
    shifts = {card: belief[card] - counting[card] for card in belief}
    card = max(shifts, key=shifts.__getitem__)
    if len(belief) == 1:
        return Claim("reading", f"{name} must hold {the(card)}", None, seat, card, 1.0)
    card = guess or card
    if shifts.get(card, 0) < _TELLING_SHIFT:
        return None
    lean = sum(view.game.value[each] * shift for each, shift in shifts.items())
    # A lean is mentioned only if the card that is quoted bears it out.
    above = view.game.value[card] - sum(view.game.value[c] * p for c, p in counting.items())
    kind = f"{the(card)}:"
    if abs(lean) >= _TELLING_LEAN and lean * above > 0:
        kind = f"a {'higher' if lean > 0 else 'lower'} card: {card}"
    odds = f"{percent(belief[card])}, where counting alone gives {percent(counting[card])}"
    text = f"{_evidence(view, seat)} {kind} {odds}"
    return Claim("reading", text, None, seat, card, belief[card])


def _evidence(view: View, seat: Seat) -> str:
    """The rival's last plays since a redraw, unless a trade makes another's choices count too."""
    plays: list[str] = []
    was_traded = False
    for turn in view.turns:
        if turn.seat == seat:
            named = turn.play.named
            plays.append(turn.play.card + ("" if named is None else f" naming {named}"))
        for fact in turn.facts:
            was_traded |= isinstance(fact, Swapped) and seat in (fact.seat, fact.other)
            if isinstance(fact, Discarded) and fact.seat == seat:
                plays, was_traded = [], False
    if was_traded or not plays:
        return f"The play so far suggests that {view.names[seat]} holds"
    last = f"{plays[-1]} twice" if plays[-2:-1] == plays[-1:] else " and then ".join(plays[-2:])
    return f"{view.names[seat]} played {last}, which suggests"
