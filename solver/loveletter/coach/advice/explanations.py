"""Why a move is good or bad, in a few sentences made from the position's own numbers."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from loveletter.coach.advice.advising import Advice, AdvisedMove
from loveletter.coach.advice.claims import Claim, claims_about
from loveletter.coach.advice.reasons import CLOSE_PP, separation
from loveletter.coach.advice.themes import ENDGAME_CARDS
from loveletter.coach.wording import listed, percent, the
from loveletter.errors import LoveLetterError
from loveletter.policies.deductions import is_fatal
from loveletter.rules import Answer, Card, Move, Play, Seat, View
from loveletter.rules.facts import Discarded, Swapped
from loveletter.rules.moves import cards_named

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
