"""Why a move is good or bad, in a few sentences made from the position's own numbers.

The deciding reason comes first, then the two moves side by side, and then what a rival's play has
told. Each number is in the advice's table of moves, or follows from its beliefs.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from loveletter.coach.advice.advising import CLOSE_PP, Advice, AdvisedMove
from loveletter.coach.advice.claims import Claim, claims_about
from loveletter.coach.advice.kinds import MoveKind, chance_to_hit, gist_of, kinds_of
from loveletter.coach.advice.themes import ENDGAME_CARDS
from loveletter.coach.wording import CERTAIN, listed, percent, spoken, the, whole
from loveletter.engines.deductions import is_fatal, sure_knock_outs
from loveletter.errors import LoveLetterError
from loveletter.rules import Answer, Card, Move, Play, Return, Seat, View, steps
from loveletter.rules.facts import Discarded, Swapped
from loveletter.rules.moves import cards_named, without

_CLAIMS_A_MOVE = 2
_KINDS_NAMED = 3
_ENOUGH = 1 / 3  # of the gap, for one cause to be named
_SPARING = 0.2  # a chance of a knock-out that is not passed up by accident
_MOST = 3 / 4  # of the gap, for a cause to come before the rest
_KNOCK_OUT_WORTH = 1.5  # with several rivals, times the chance of winning over their number
_TELLING_SHIFT = 0.05  # between two chances, for the difference to be worth a word


class Explanation(NamedTuple):
    text: str
    """It calls the view's player `you`."""
    claims: tuple[Claim, ...]
    """What the text states, each with its number."""
    moves: tuple[AdvisedMove, ...] = ()
    """The one or two that it speaks of, whose rows should be shown beside it."""
    kinds: tuple[MoveKind, ...] = ()
    """In a toss-up, the kinds of move that will do."""


def explain(view: View, advice: Advice, move: Move | None = None) -> Explanation:
    """Why `advice` recommends its move, set against `move` or else the most tempting other."""
    advised = {each.move: each for each in advice.moves}
    if advised.keys() != set(view.legal_moves):
        raise LoveLetterError("that advice is for another view")
    if move is not None and move not in advised:
        raise LoveLetterError(f"that is not one of {view.name}'s legal moves")
    best, is_hint = advice.recommended, move in (None, advice.recommended.move)
    other = _tempting(view, advice) if move is None or is_hint else advised[move]
    moves = [best] if other is None else [best, other] if is_hint else [other, best]
    cases = {each.move: claims_about(view, advice.beliefs, each.move) for each in moves}
    kinds = kinds_of(view, advice) if advice.toss_up and best in advice.equals else ()

    toss_up = [_toss_up(view, advice, kinds)] if kinds else []
    after: list[Claim]
    if other is None:
        before, after = toss_up or [*_no_other_way(view, best.move)], []
    elif all((each.match_win or 0) >= CERTAIN for each in moves):
        before, after = [Claim("close", "Either of these wins you the match")], []
    elif any(other.move in kind.moves for kind in kinds):
        before, after = toss_up, []
    else:
        reason = _separation(view, advice, other, cases)
        before, after = [reason] if reason else [], toss_up * is_hint
        if reason and reason.topic == "match":
            before += _tokens_behind(view, best, other)
        if after and other.will_do and reason and reason.topic == "close":
            before, after = after, []
    told = _told(view, moves, [*cases.values()])
    readings = _readings(view, advice, [best.move, *cases])
    is_sure = best.move in sure_knock_outs(view)  # Then what is only likely is beside the point.
    after += [claim for claim in readings if claim.chance == 1 or not is_sure][:1]

    side_by_side = "; ".join(
        f"{_headed(view, advice, each)} {listed(claim.text for claim in claims)}"
        for each, claims in zip(moves, told, strict=True)
    )
    sentences = [*(claim.text for claim in before), side_by_side, *(claim.text for claim in after)]
    text = " ".join(f"{_opening(sentence, view)}." for sentence in sentences)
    return Explanation(text, (*before, *chain(*told), *after), tuple(moves), kinds)


def _tempting(view: View, advice: Advice) -> AdvisedMove | None:
    """What a person would think of instead: a sure knock-out, keeping the highest card, the
    likeliest guess, or else the best use of the other card.
    """
    best, sure = advice.recommended.move, sure_knock_outs(view)
    highest = max(view.hand, key=view.game.value.__getitem__)

    def rank(other: AdvisedMove) -> tuple[bool, bool, bool, float, float]:
        move = other.move
        is_other = gist_of(view, move) != gist_of(view, best)
        keeps_highest = isinstance(move, Return) and gist_of(view, move) == highest
        hits = 0.0
        if isinstance(move, Play) and move.named is not None:
            hits = chance_to_hit(view, advice, move)
        is_sure = move in sure and best not in sure
        return is_sure, is_other, keeps_highest, round(hits, 2), other.value_pp

    def is_pointless(move: Move) -> bool:
        if best in sure and isinstance(move, Play) and move.named is not None:
            return not chance_to_hit(view, advice, move)
        return is_fatal(view, move)

    others = [m for m in advice.moves if m.move != best and not is_pointless(m.move)]
    return max(others, key=rank, default=None)


def _opening(sentence: str, view: View) -> str:
    """A player's name keeps its letter case."""
    is_name = sentence.startswith(tuple(f"{name} " for name in view.names))
    return sentence if is_name else sentence[0].upper() + sentence[1:]


# --- What separates two moves, found by asking which of their differences can account for the gap.


def _no_other_way(view: View, move: Move) -> Iterator[Claim]:
    others = [each for each in view.legal_moves if each != move]
    if others and not is_fatal(view, move) and all(is_fatal(view, each) for each in others):
        yield Claim("at once", "Any other move puts you out")


def _toss_up(view: View, advice: Advice, kinds: Sequence[MoveKind]) -> Claim:
    is_one_card = len({gist_of(view, kind.moves[0]) for kind in kinds}) == 1
    opening = "The details are a toss-up" if is_one_card else "It is a toss-up"
    if len(kinds) == 1:
        return Claim("toss-up", f"{opening}, and any will do: {kinds[0].text}")
    named = [*kinds[:_KINDS_NAMED]]
    if own := [kind for kind in kinds[_KINDS_NAMED:] if advice.recommended.move in kind.moves]:
        named[-1:] = own
    if len(kinds) == 2 and not any("," in kind.text or " or " in kind.text for kind in kinds):
        return Claim("toss-up", f"{opening}: {kinds[0].text} or {kinds[1].text} will do")
    *most, last = [kind.text for kind in named] + ["others of the mix"] * (len(kinds) > len(named))
    comma = ";" if any(", " in text or " or " in text for text in (*most, last)) else ","
    some = f"{f'{comma} '.join(most)}{comma} or {last}"
    return Claim("toss-up", f"{opening}, and any of these will do: {some}")


def _separation(
    view: View, advice: Advice, other: AdvisedMove, cases: Mapping[Move, Sequence[Claim]]
) -> Claim | None:
    """It is `None` if the claims about the two moves show the reason already."""
    best, name = advice.recommended, spoken(view, other.move)
    gap_pp = best.value_pp - other.value_pp
    if abs(gap_pp) < CLOSE_PP:
        if advice.ranked_by == "round" and not best.win and not other.win:
            return Claim("close", "Neither move stands a chance in this round")
        return Claim("close", "There is little between these two, and either will do")
    if gap_pp < 0:
        why = "keeps to the table" if not advice.searched else "does not trust so small a lead"
        if other.probability > best.probability:
            why = f"mixes in {spoken(view, best.move)} {percent(best.probability)} of the time"
        return Claim("close", f"These figures favour {name}, but the advice {why}")
    if other.is_within_noise:
        return Claim("close", f"{name} looks worse, but that may be the luck of the sample")

    extra_pp = gap_pp - 100 * (best.win - other.win)
    is_valued = advice.ranked_by != "round"
    if is_valued and extra_pp >= _MOST * gap_pp:
        return _beyond_the_round(view, advice, other, extra_pp)
    in_favour, against = cases[best.move], cases[other.move]
    if _chance(against, "knocked out") == 1 and not other.win:
        return None
    gained, spared = _gained_at_once(view, (best, other), (in_favour, against))
    enough = _ENOUGH * min(gap_pp / 100, best.win - other.win)
    safe, exposed = best.out_soon or 0, other.out_soon or 0
    danger = _win_if_spared(best) * (exposed - safe)
    if exposed - safe >= _TELLING_SHIFT and danger >= max(gained, enough):
        odds = _after(view, best, other, f"{percent(safe)} of the time", percent(exposed))
        return Claim("danger", f"Safety decides it: you are knocked out{_soon(view)} {odds}")
    if is_valued and extra_pp >= gap_pp / 2:
        return _beyond_the_round(view, advice, other, extra_pp)
    if gained + spared >= enough:
        cause = "The chance of a knock-out" if gained >= spared else "The risk of going out"
        return Claim("at once", f"{cause} decides it")
    if view.deck_size + view.is_returning == 0:
        return Claim("at once", "The showdown decides it")
    if best.out_soon is None and _is_safer(view, best, in_favour, against):
        return None
    return _later(view, (best, other), (in_favour, against))


def _beyond_the_round(view: View, advice: Advice, worse: AdvisedMove, extra_pp: float) -> Claim:
    """The part of the gap that does not show in the chance of winning the round."""
    better, players = advice.recommended, view.game.players
    own = better.card_tokens or 0, worse.card_tokens or 0
    theirs = better.rivals_card_tokens or 0, worse.rivals_card_tokens or 0
    # What the differences in tokens are worth, where only tokens count.
    earned_pp = 100 * (own[0] - own[1]) * (players - 1) / players
    denied_pp = 100 * (theirs[1] - theirs[0]) / players
    # Near the goal, a token can count for far more.
    is_by_cards = earned_pp + denied_pp >= extra_pp / (4 if advice.ranked_by == "match" else 2)
    earners = [view.seat] if earned_pp >= denied_pp else view.board.rivals
    is_match_point = any(view.tokens[seat] + 1 >= view.game.goal for seat in earners)
    is_given_up = whole(100 * better.win) < whole(100 * worse.win)
    decides = "counts for more than the round" if is_given_up else "decides it"
    if advice.ranked_by == "match" and (is_match_point or not is_by_cards):
        more, less = (f"{each.match_win:.1%}" for each in (better, worse))
        odds = _after(view, better, worse, f"{more} of the time", less)
        return Claim("match", f"The match {decides}: {_score(view)}, you win it {odds}")
    if not is_by_cards:
        return Claim("tokens", "Who is paid for a tied showdown decides it")
    who, means = ("you", own) if earned_pp >= denied_pp else (_the_rivals(view), theirs)
    odds = _after(view, better, worse, f"{means[0]:.2f} extra tokens", f"{means[1]:.2f}")
    return Claim("tokens", f"{_card_token(view)} {decides}: {who} can expect {odds}")


def _tokens_behind(view: View, better: AdvisedMove, worse: AdvisedMove) -> Iterator[Claim]:
    """Why the match should differ from the round, where the tokens from cards show that."""
    own = better.card_tokens or 0, worse.card_tokens or 0
    theirs = better.rivals_card_tokens or 0, worse.rivals_card_tokens or 0
    earned, denied = own[0] - own[1], theirs[1] - theirs[0]
    if max(earned, denied) >= _TELLING_SHIFT:
        who, means = ("you", own) if earned >= denied else (_the_rivals(view), theirs)
        odds = f"{means[0]:.2f} extra tokens after the first, and {means[1]:.2f} after the second"
        yield Claim("tokens", f"{who} can expect {odds}")


def _the_rivals(view: View) -> str:
    return view.names[1 - view.seat] if view.game.players == 2 else "your rivals"


def _score(view: View) -> str:
    seats = [(view.seat + step) % view.game.players for step in range(view.game.players)]
    most = max(view.tokens)
    leaders = ["you" if s == view.seat else view.names[s] for s in seats if view.tokens[s] == most]
    return f"with {listed(leaders)} on {most} of {view.game.goal} tokens"


def _card_token(view: View) -> str:
    """What the tokens that do not come from winning a round are called."""
    game = view.game
    payers = [
        card
        for card in dict.fromkeys(game.all_cards)
        if isinstance(game.trait[card], steps.SoleBonus | steps.Consolation)
        or any(map(game.action[card].has, (steps.Earn, steps.Bet)))
    ]
    return f"{the(payers[0])}'s token" if len(payers) == 1 else "a token from a card"


def _later(view: View, moves: Sequence[AdvisedMove], cases: Sequence[Sequence[Claim]]) -> Claim:
    """This turn's chances do not account for it, so it lies in what each move leaves behind."""
    (better, worse), hits = moves, [_chance(case, "knock out") for case in cases]
    good, bad = _left_with(view, better), _left_with(view, worse)
    is_crowd = len(view.board.survivors) > 2
    if good != bad:
        here = f"here you do better with {good} than with {bad}"
        return Claim("later", f"What you go on with decides it: {here}")
    match better.move, worse.move:
        case Play(), Play(target=int(seat)) if hits[1] - hits[0] >= _SPARING and is_crowd:
            return Claim("later", f"{view.names[seat]} is better left in for now")
        case Play(target=int(seat)), Play(target=int(other)) if _is_threat(view, seat, other):
            score = f"on {view.tokens[seat]} of {view.game.goal} tokens"
            return Claim("later", f"{view.names[seat]} is the rival to stop, {score}")
        case Play(target=int(seat)), Play(target=other) if seat != other and min(hits) >= _SPARING:
            return Claim("later", f"{view.names[seat]} is the better rival to be rid of")
        case Play() as one, Play() as two if one.named is None or one.targets != two.targets:
            return Claim("later", "Whom you choose decides it, in the turns that follow")
        case Play(), Play():
            return Claim("later", "What the guess tells, and which card it may hit, decides it")
    return Claim("later", "The order of the cards under the deck decides it")


def _is_threat(view: View, seat: Seat, other: Seat) -> bool:
    """Whether one rival needs only a token for the match, and the other more."""
    tokens = view.tokens
    return view.seat not in (seat, other) and tokens[other] < tokens[seat] == view.game.goal - 1


def _after(view: View, better: AdvisedMove, worse: AdvisedMove, more: str, less: str) -> str:
    return f"{more} after {spoken(view, better.move)}, and {less} after {spoken(view, worse.move)}"


def _gained_at_once(
    view: View, moves: Sequence[AdvisedMove], cases: Sequence[Sequence[Claim]]
) -> tuple[float, float]:
    """Roughly what the first move gains on the second in this turn: by a hit, and by less risk."""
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
    return a_hit * (hits[0] - hits[1]) + earned[0] - earned[1], a_risk * (risks[1] - risks[0])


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


def _soon(view: View) -> str:
    left = view.deck_size + (len(view.hand) - 1) * view.is_returning
    return " before your next turn" if left >= view.game.players - len(view.out) else ""


def _chance(case: Sequence[Claim], topic: str) -> float:
    return sum(claim.chance or 0 for claim in case if claim.topic == topic)


def _win_if_spared(move: AdvisedMove) -> float:
    return min(1.0, move.win / max(1e-9, 1 - (move.out_soon or 0)))


def _left_with(view: View, advised: AdvisedMove) -> str:
    move = advised.move
    if isinstance(move, Answer):
        return "a new card" if move.discards else the(view.hand[0])
    if isinstance(move, Return):
        return the(without(view.hand, *move.cards)[0])
    action, kept = view.game.action[move.card], the(without(view.hand, move.card)[0])
    seats = sorted(move.targets, key=lambda seat: (seat - view.seat) % view.game.players)
    rivals = [f"{view.names[seat]}'s" for seat in seats if seat in view.board.rivals]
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


# --- The two moves side by side.


def _headed(view: View, advice: Advice, move: AdvisedMove) -> str:
    """With the figure by which it is ranked."""
    figures = f"wins {percent(move.win)}"
    if advice.ranked_by == "match":
        chance = move.match_win or 0  # In a match that is nearly lost, a whole point is a lot.
        figures = "wins the match " + (f"{chance:.1%}" if 0.001 < chance < 0.1 else percent(chance))
    if advice.ranked_by != "round":
        figures += f", worth {whole(move.value_pp)} pp"
    return f"{spoken(view, move.move)} ({figures})"


def _told(view: View, moves: list[AdvisedMove], cases: list[list[Claim]]) -> list[list[Claim]]:
    """Of each move's claims, the few that tell it from the other."""
    if len(moves) == 1:  # Far from the showdown, the card kept matters only by comparison.
        is_early = view.deck_size > ENDGAME_CARDS
        idle = {claim.text for claim in cases[0] if is_early and claim.topic == "showdown"}
    else:
        if not _is_showdown_a_reason(view, moves, cases):
            cases = [[*_without_odds(case)] for case in cases]
        idle = set.intersection(*({claim.text for claim in case} for case in cases))
        if not view.deck_size:  # The showdown is all that is left, even if it is the same.
            idle -= {claim.text for claim in cases[0] if claim.topic == "showdown"}
    return [_telling(case, idle) for case in cases]


def _is_showdown_a_reason(view: View, moves: list[AdvisedMove], cases: list[list[Claim]]) -> bool:
    """Not while it is far off, nor where the cards compare in favour of the worse move."""
    chances = [next((c.chance for c in case if c.topic == "showdown"), None) or 0 for case in cases]
    better = int(moves[1].value_pp > moves[0].value_pp)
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


def _telling(claims: list[Claim], idle: set[str]) -> list[Claim]:
    """The first few that are not idle. The showdown's goes last, as it ends in a clause."""
    chosen = ([claim for claim in claims if claim.text not in idle] or claims)[:_CLAIMS_A_MOVE]
    return sorted(chosen, key=lambda claim: claim.topic == "showdown")


# --- What a rival's play has told.


def _readings(view: View, advice: Advice, moves: list[Move]) -> Iterator[Claim]:
    """What is known of the rivals, beyond counting. The moves' targets and guesses come first."""
    rivals = [view.names.index(name) for name in advice.beliefs]
    rivals.sort(key=lambda seat: (seat - view.seat) % view.game.players)
    plays = [move for move in moves if isinstance(move, Play)]
    aims = [
        (seat, _hoped_for(view, play)) for play in plays for seat in rivals if seat in play.targets
    ]
    aims = [(seat, named) for seat, named in aims if seat in view.board.rivals]
    for seat, named in aims or [(seat, frozenset()) for seat in rivals]:
        name = view.names[seat]
        guess = max(
            view.game.sorted(named), key=lambda c: advice.beliefs[name].get(c, 0), default=None
        )
        if claim := _reading(view, seat, advice.beliefs[name], advice.counting_odds[name], guess):
            yield claim


def _hoped_for(view: View, play: Play) -> frozenset[Card]:
    """The cards that a play names, or else those that a forced discard would be the end of."""
    if play.named is None and view.game.action[play.card].has(steps.Redraw):
        return frozenset(view.game.traits(steps.Fatal))
    return cards_named(view.game, play)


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
    if shifts.get(card, 0) < _TELLING_SHIFT * (1 if guess else 2):
        return None
    odds = f"{percent(belief[card])}, where counting alone gives {percent(counting[card])}"
    text = f"{_evidence(view, seat)} {the(card)}: {odds}"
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
