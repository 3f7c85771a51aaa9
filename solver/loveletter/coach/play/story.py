"""A round in words: each seat, each turn, why it ended, and who got each token for what."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from loveletter.coach.wording import counted, listed, the
from loveletter.records.writing import score_text
from loveletter.rules import (
    Card,
    Event,
    IncompleteError,
    Play,
    Plays,
    Returns,
    RoundLog,
    Seat,
    View,
    Wins,
)
from loveletter.rules import facts as f
from loveletter.rules.board import Board
from loveletter.rules.facts import Out, Token
from loveletter.rules.moves import ChoiceKind
from loveletter.rules.steps import Consolation, Exchange, ShowdownBonus, SoleBonus
from loveletter.rules.turn import Turn, known
from loveletter.rules.wording import YOU, whom

# --- What to say of each seat and of a result, on the terminal and on the web alike.


def known_hand(view: View, seat: Seat) -> tuple[Card, ...]:
    """The viewer's own cards, or a rival's if the viewer is certain of it."""
    cards = view.hand if seat == view.seat else view.possible_cards(seat)
    return cards if seat == view.seat or len(cards) == 1 else ()


def states_of(table: View | RoundLog, seat: Seat, viewer: Seat) -> Iterator[str]:
    """Each thing that is in force for a seat, in a word or a few."""
    is_in, traits = seat not in table.out, [table.game.trait[c] for c in table.discards[seat]]
    if not is_in:
        yield "out"
    if is_in and not table.is_over:
        yield from ["protected"] * (seat in table.protected)
        yield from ["marked"] * (seat == table.marked)
        yield from ["a token if put out"] * any(isinstance(t, Consolation) for t in traits)
    if is_in and (bonus := sum(t.points for t in traits if isinstance(t, ShowdownBonus))):
        yield f"+{bonus} at the showdown"
    for bet in table.bets:
        if bet.seat == seat and bet.other not in table.out:
            yield f"backs {'you' if bet.other == viewer else table.names[bet.other]}"


def result_of(log: RoundLog, viewer: Seat) -> str:
    """Who won the round, or else the match. It is empty until the log tells."""
    champions = log.match_winners
    if not log.has_result:
        return ""
    if len(champions) > 1 and log.game.edition.has_play_off:
        return f"{_as_subject(log.names, champions, viewer)} go to a play-off"
    if champions:
        return match_result(log.names, champions, viewer)
    return f"{_as_subject(log.names, log.winners, viewer)} won the round"


def match_result(
    names: Sequence[str], winners: Sequence[Seat], viewer: Seat, *, by_play_off: bool = False
) -> str:
    return f"{_as_subject(names, winners, viewer)} won the {'play-off and the ' * by_play_off}match"


def _as_subject(names: Sequence[str], seats: Sequence[Seat], viewer: Seat) -> str:
    others = [names[seat] for seat in seats if seat != viewer]
    return listed(["You"] * (viewer in seats) + others or ["Nobody"])


def asides(log: RoundLog) -> Iterator[tuple[Event, str]]:
    """Each event but the wins, with anything that its line leaves a beginner to work out."""
    turns = (turn for turn in log.turns if not turn.is_bust)
    for event in log.events:
        if isinstance(event, Plays) and (turn := next(turns, None)):
            count = len(turn.returned)
            under = f"{counted(count, 'card')} drawn, and {count} put under the deck" * bool(count)
            yield event, _why_nothing(log, turn) or under
        elif isinstance(event, Returns):
            yield event, f"under the deck, with {the(event.cards[-1])} at the very bottom"
        elif not isinstance(event, Wins):
            yield event, ""


def _why_nothing(log: RoundLog, turn: Turn, me: Seat | None = None) -> str:
    """It is empty unless a card that does something did nothing."""
    play, action = turn.play, log.game.action[turn.play.card]
    if not all(isinstance(it, f.Among) and it.reason is f.Reason.ALLOWED for it in turn.facts):
        return ""
    if play.target is not None:
        name = YOU if play.target == me else log.names[play.target]
        return f"it did nothing, as nobody could affect {whom(name)}"
    if action.aim:
        return "it did nothing, as it had no target"
    return "it did nothing, as no card was left to draw" * action.has(Exchange)


# --- Why a round ended, and who got each token for what.


def ending_in(log: RoundLog, view: View | None) -> str:
    """It is empty until the round has its result. Where the score was given, so is no cause."""
    if view and log.has_result and not log.final_score:
        return ending_of(view)
    score = f"The score is now {score_text(log.names, log.tokens_after)}."
    return score if log.has_result else ""


def ending_of(view: View) -> str:
    """For a round that has its result, told to the viewer."""
    board = functools.reduce(Board.after, view.turns, view.board_at_start)
    sentences = (_cause(view, board), _tokens(view))
    return " ".join(f"{_opening(view, text)}." for text in sentences if text)


def _cause(view: View, board: Board) -> str:
    """There is none for a round whose last turns were not told."""
    if board.is_cut_short:
        return "a token won the match in mid-round"
    if board.is_showdown:
        return _showdown(view, board)
    if board.mover is not None or not view.turns:
        return ""
    turn = view.turns[-1]
    losers = [fact.seat for fact in turn.facts if isinstance(fact, Out)]
    owner = "your" if turn.seat == view.seat else f"{view.names[turn.seat]}'s"
    card = f"{owner} {turn.play.card}"
    if losers == [turn.seat]:
        card = f"{'your' if turn.seat == view.seat else 'their'} own {turn.play.card}"
    left = _named(view, board.survivors)
    return f"{_named(view, losers)} went out through {card}, which left only {left}"


def _showdown(view: View, board: Board) -> str:
    hands = {seat: card for seat in board.survivors if (card := view.showdown[seat])}
    if len(hands) < len(board.survivors):
        return "the deck ran out, so the highest card won"
    strengths = {seat: board.strength(seat, card, hands.values()) for seat, card in hands.items()}
    ranked = sorted(hands, key=strengths.__getitem__, reverse=True)
    worths = {seat: _worth(view, hands[seat], strengths[seat]) for seat in hands}
    shown = listed(f"{_named(view, [s])} had the {hands[s]} ({worths[s]})" for s in ranked)
    text = f"the deck ran out, so the cards were compared: {shown}"
    tied = [seat for seat in ranked if strengths[seat][0] == strengths[ranked[0]][0]]
    if len(tied) == 1:
        return text
    if strengths[tied[0]] != strengths[tied[-1]]:
        sums = listed(f"{strengths[seat][1]} for {_named(view, [seat])}" for seat in tied)
        return f"{text}. That is a tie, so the discards were added up: {sums}"
    return f"{text}. That is a tie, which {'they share' if view.winners else 'nobody wins'}"


def _worth(view: View, card: Card, strength: tuple[int, int]) -> str:
    if strength[0] < 0:
        return "which cannot win here"
    return str(strength[0]) if strength[0] == view.game.value[card] else f"worth {strength[0]} here"


def _tokens(view: View) -> str:
    causes: dict[Seat, list[str]] = {}
    for token in view.awards:
        causes.setdefault(token.seat, []).append(_reason(view, token))
    clauses = [
        f"{_named(view, [seat])} got a token {' and one '.join(reasons)}"
        for seat, reasons in causes.items()
    ]
    return "; ".join(clauses) or "nobody got a token"


def _reason(view: View, token: Token) -> str:
    if token.card is None:
        return "for the round"
    match view.game.trait[token.card]:
        case SoleBonus():
            return f"as the only one left with a discarded {token.card}"
        case Consolation():
            return f"for going out with the {token.card} discarded"
    is_bet = any((bet.seat, bet.card) == (token.seat, token.card) for bet in view.bets)
    return f"for {'backing the winner' if is_bet else 'a hit'} with the {token.card}"


def _named(view: View, seats: Iterable[Seat]) -> str:
    return listed("you" if seat == view.seat else view.names[seat] for seat in seats)


def _opening(view: View, text: str) -> str:
    """With a capital, unless it starts with a rival's name."""
    is_name = any(text.startswith(f"{name} ") for name in view.names if name != YOU)
    return text if is_name else text[0].upper() + text[1:]


# --- A round in sentences, for one of its players or for an onlooker.
# Each is made from the facts as the listener has them, so it cannot hold another's secret.

_ONLOOKER: Seat = -1
_GUESSES = {
    f.Reason.MISS: "the guess was wrong",
    f.Reason.HIT: "the guess was right",
    f.Reason.AMBUSH: "the guess ran into an ambush",
}


class Story(NamedTuple):
    sentences: tuple[str, ...]
    """Where every card is given, later events only add to them."""
    prompt: str
    """Whose move it is. Empty once the round is over."""


class Narrator:
    def __init__(self, log: RoundLog) -> None:
        self._log, self._views = log, dict[Seat, View]()
        self._turns = log.turns
        for seat in log.followed:
            with contextlib.suppress(IncompleteError):
                self._views[seat] = log.view(seat)

    def story(self, listener: Seat | None = None) -> Story:
        """Where a player is called You, nobody else can be: the rest are told as onlookers."""
        log = self._log
        if listener is None or (YOU in log.names and log.names[listener] != YOU):
            listener = _ONLOOKER
        view, voice = self._views.get(listener), _Voice(log, listener)
        clauses = [*voice.opening(view)]
        for turn in self._turns:
            clauses += voice.turn(turn.seen_by(log.game, listener))
        if view and view.drawn:
            clauses.append(f"you drew {the(view.drawn)}")
        sentences = (*map(voice.sentence, clauses), *self._ending(listener))
        return Story(sentences, "" if log.is_over else voice.sentence(voice.prompt(view)))

    def _ending(self, listener: Seat) -> Iterator[str]:
        """An ending is public, so any player's view has it."""
        log = self._log
        if log.has_result:
            view = next((replace(each, seat=listener) for each in self._views.values()), None)
            if (cause := ending_in(log, view)) != (score := ending_in(log, None)):
                yield cause
            yield from (f"{result_of(log, listener)}.", score)


class _Voice(NamedTuple):
    log: RoundLog
    me: Seat

    def sentence(self, clause: str) -> str:
        """With a capital, unless it starts with a name."""
        is_name = clause.startswith(tuple(f"{name} " for name in self.log.names))
        return f"{clause if is_name else clause[0].upper() + clause[1:]}."

    def opening(self, view: View | None) -> Iterator[str]:
        if self.log.face_up:
            yield f"set aside face up: {', '.join(self.log.face_up)}"
        if self.log.snapshot:
            yield "the round's earlier turns are not known"
        if view and view.dealt:
            yield f"you {'held' if view.snapshot else 'were dealt'} {the(view.dealt)}"

    def prompt(self, view: View | None) -> str:
        mover, choice = self.log.to_move, self.log.choice
        assert mover is not None
        if len(self.log.starters) > 1:
            return "the round has yet to start"
        if choice and choice.kind is ChoiceKind.ANSWER:
            return f"{self._name(mover)} must keep or discard {self._own(mover)} card"
        if mover != self.me or not (view and view.legal_moves):
            return f"it is {self._whose(mover)} turn"
        if choice:
            return f"keep one of {_cards(view.hand)}, and put the rest under the deck"
        return f"it is your turn, and you hold {_cards(view.hand)}"

    def turn(self, turn: Turn) -> Iterator[str]:
        mover, play = self._name(turn.seat), turn.play
        if turn.drew:
            yield f"you drew {the(turn.drew)}"
        if turn.is_bust:
            yield f"{mover} turned up {the(play.card)}, with too high a hand"
        else:
            yield f"{mover} played {the(play.card)}{self._aim(turn.seat, play)}"
        compares = any(isinstance(fact, f.Related) for fact in turn.facts)
        if compares and play.target is not None:
            yield f"{self._both(turn.seat, play.target)} compared cards"
        for fact in turn.facts:
            if not (compares and isinstance(fact, f.Saw) and fact.viewer != self.me):
                yield from self._fact(fact)
        yield from filter(None, [_why_nothing(self.log, turn, self.me)])

    def _aim(self, mover: Seat, play: Play) -> str:
        oneself = "yourself" if mover == self.me else "themselves"
        targets = [oneself if seat == mover else self._name(seat) for seat in play.targets]
        named = the(play.guess) if play.guess and play.number is None else play.number
        return (f" on {listed(targets)}" if targets else "") + (
            "" if named is None else f", naming {named}"
        )

    def _fact(self, fact: f.Fact) -> Iterator[str]:
        who, is_me = self._name(fact.seat), fact.seat == self.me
        match fact:
            case f.Among():
                yield from filter(None, [_GUESSES.get(fact.reason)])
            case f.Related():
                yield from ["they were equal"] * fact.tied
            case f.Saw(viewer, seat, card):
                yield f"{self._name(viewer)} saw {self._whose(seat)} {card or 'card'}"
            case f.Swapped(seat, other, gave, got):
                yield f"{self._both(seat, other)} traded cards"
                if card := got if is_me else gave:
                    yield f"you got {the(card)}"
            case f.Discarded(_, card):
                yield f"{who} discarded {the(card) if card else 'a card'}"
            case f.Drew(_, card):
                if card or not (is_me and self.me in self.log.followed):
                    yield f"{who} drew {the(card) if card else 'a new card'}"
            case f.Exchanged(_, drawn, returned):
                cards = counted(len(drawn), "card")
                yield f"that let {who} draw {cards}, and put {len(drawn)} under the deck"
                if all(drawn):
                    yield f"you drew {_cards(known(drawn))}"
                if all(returned):
                    yield f"you put back {' and under it '.join(map(the, known(returned)))}"
            case f.Out(_, card):
                yield f"{who} went out" + (f" with {the(card)}" if card else "")
            case f.Chose():
                yield from [f"{who} kept {self._own(fact.seat)} card"] * (fact.discards is False)
            case f.Token(_, card):
                yield f"{who} got a token" + (f" through {the(card)}" if card else "")
            case f.Protected():
                yield f"nobody can affect {who} until {self._own(fact.seat)} next turn"
            case f.Marked():
                yield f"the next card must choose {who}, if it chooses anyone"
            case f.Backed(_, other):
                yield f"{who} will get a token if the round goes to {self._name(other)}"
            case f.MatchWon():
                pass  # The ending tells it.
            case _:
                assert_never(fact)

    def _name(self, seat: Seat) -> str:
        return "you" if self._is_you(seat) else self.log.names[seat]

    def _whose(self, seat: Seat) -> str:
        return "your" if self._is_you(seat) else f"{self.log.names[seat]}'s"

    def _own(self, seat: Seat) -> str:
        return "your" if self._is_you(seat) else "their"

    def _both(self, one: Seat, other: Seat) -> str:
        return listed(map(self._name, sorted((one, other), key=lambda seat: seat != self.me)))

    def _is_you(self, seat: Seat) -> bool:
        return seat == self.me or self.log.names[seat] == YOU


def _cards(cards: tuple[Card, ...]) -> str:
    return listed(map(the, cards))
