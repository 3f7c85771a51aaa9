"""Why a move is good or bad, in a sentence or two made from the position's own numbers."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from loveletter.coach.advice import Advice, AdvisedMove
from loveletter.coach.claims import Claim, claims_about
from loveletter.coach.themes import ENDGAME_CARDS
from loveletter.coach.wording import listed, percent
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Effect, Move, Play, Seat, View

_CLAIMS_A_MOVE = 2
_TELLING_PP = 2
_TELLING_SHIFT = 0.05  # of a card's chance, from counting to belief
_TELLING_LEAN = 0.5  # of the card's mean value


class Explanation(NamedTuple):
    text: str
    """It calls the view's player `you`."""
    claims: tuple[Claim, ...]
    """What the text states, each with its number."""


def explain(view: View, advice: Advice, move: Move | None = None) -> Explanation:
    """Why `advice` recommends its move, set against `move` if that is another."""
    advised = {each.move: each for each in advice.moves}
    if advised.keys() != set(view.legal_moves):
        raise LoveLetterError("that advice is for another view")
    if move is not None and move not in advised:
        raise LoveLetterError(f"that is not one of {view.name}'s legal moves")
    moves = list(dict.fromkeys((move or advice.recommended.move, advice.recommended.move)))
    cases = [claims_about(view, advice.beliefs, each) for each in moves]
    shared = set.intersection(*({claim.text for claim in case} for case in cases))
    if len(moves) == 1:  # Far from the showdown, the card kept matters only by comparison.
        is_early = view.deck_size > ENDGAME_CARDS
        shared = {claim.text for claim in cases[0] if is_early and claim.topic == "showdown"}
    cases = [_telling(case, shared) for case in cases]
    sentence = "; ".join(map(_case, (advised[each] for each in moves), cases))
    sentences = [sentence[0].upper() + sentence[1:]]
    claims = [claim for case in cases for claim in case]
    asides = chain(_tokens(view, advice, advised[moves[0]]), _readings(view, advice, moves[::-1]))
    if aside := next(asides, None):
        sentences.append(aside.text)
        claims.append(aside)
    return Explanation(" ".join(f"{sentence}." for sentence in sentences), tuple(claims))


def _telling(claims: list[Claim], idle: set[str]) -> list[Claim]:
    """The first few that are not idle. The showdown's goes last, as it ends in a clause."""
    chosen = ([claim for claim in claims if claim.text not in idle] or claims)[:_CLAIMS_A_MOVE]
    return sorted(chosen, key=lambda claim: claim.topic == "showdown")


def _case(move: AdvisedMove, claims: list[Claim]) -> str:
    error = f" ± {move.standard_error_pp:.0f}" if (move.standard_error_pp or 0) >= 0.5 else ""
    return f"{move.text} (wins {percent(move.win)}{error}) {listed(c.text for c in claims)}"


def _tokens(view: View, advice: Advice, move: AdvisedMove) -> Iterator[Claim]:
    """The part of a loss that does not show in the chance of winning the round."""
    win = sum(each.probability * each.win for each in advice.moves)
    extra_pp = min(move.loss_pp, move.loss_pp - 100 * (win - move.win))
    if Card.SPY in view.game.all_cards and extra_pp >= _TELLING_PP:
        share = f"{extra_pp:.0f} of the {move.loss_pp:.0f} pp lost"
        yield Claim("tokens", f"Extra tokens, for the Spy or a shared round, make up {share}")


def _readings(view: View, advice: Advice, moves: list[Move]) -> Iterator[Claim]:
    """What is known of the rivals, beyond counting. The moves' targets and guesses come first."""
    rivals = [view.names.index(name) for name in advice.beliefs]
    plays = [move for move in moves if isinstance(move, Play) and move.target in rivals]
    aims = [(play.target, play.guess) for play in plays if play.target is not None]
    for seat, guess in aims or [(seat, None) for seat in rivals]:
        name = view.names[seat]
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
        return Claim("reading", f"{name} must hold the {card}", None, seat, card, 1.0)
    if guess and shifts.get(guess, 0) >= _TELLING_SHIFT:
        card = guess
    if shifts[card] < _TELLING_SHIFT:
        return None
    lean = sum(view.game.value[each] * shift for each, shift in shifts.items())
    # A lean is mentioned only if the card that is quoted bears it out.
    above = view.game.value[card] - sum(view.game.value[c] * p for c, p in counting.items())
    kind = f"the {card}:"
    if abs(lean) >= _TELLING_LEAN and lean * above > 0:
        kind = f"a {'higher' if lean > 0 else 'lower'} card: {card}"
    odds = f"{percent(belief[card])}, where counting alone gives {percent(counting[card])}"
    text = f"{_evidence(view, seat)} {kind} {odds}"
    return Claim("reading", text, None, seat, card, belief[card])


def _evidence(view: View, seat: Seat) -> str:
    """The rival's last plays, since their card was last changed for them."""
    plays: list[str] = []
    for turn in view.turns:
        effect, target = view.game.effect[turn.play.card], turn.play.target
        if turn.seat == seat:
            guess = f" naming {turn.play.guess}" if turn.play.guess else ""
            plays.append(turn.play.card + guess)
        is_traded = effect is Effect.TRADE and target is not None and seat in (turn.seat, target)
        if is_traded or (effect is Effect.REDRAW and target == seat):
            plays = []
    if not plays:
        return f"The play so far suggests that {view.names[seat]} holds"
    return f"{view.names[seat]} played {' and then '.join(plays[-2:])}, which suggests"
