"""The state behind a log, which takes in one event at a time."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from loveletter.rules.board import Board, as_listed, completed
from loveletter.rules.cards import Card
from loveletter.rules.deals import DRAWN, FACE_DOWN, Deals
from loveletter.rules.errors import IncompleteError, RuleError
from loveletter.rules.events import Draws, Event, Holds, IsOut, Keeps, Plays, Returns, Shows, Wins
from loveletter.rules.facts import Facts
from loveletter.rules.game import Game, Seat, checked_card, checked_seat
from loveletter.rules.moves import Play, busting, without
from loveletter.rules.resolution import bust, outcomes
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.steps import Busts, Guess, LosesTo
from loveletter.rules.told.open_turn import OpenTurn
from loveletter.rules.told.refusals import impossible, out_of_place, require_held
from loveletter.rules.turn import Turn, known
from loveletter.rules.wording import a, who, whom, whose

# --- Who can have won a round whose last cards are not all known.


def possible_winners(board: Board, deals: Deals) -> set[tuple[Seat, ...]]:
    """Each set of winners that some deal gives."""
    if not board.is_showdown:
        return {() if board.is_cut_short else board.survivors}
    hands = {seat: card for seat in board.survivors if (card := deals.known(seat))}
    if len(hands) == len(board.survivors):
        return {board.winners(hands)}
    decisive = [trait.card for trait in board.game.traits(LosesTo).values()]
    return {
        board.after_ties(strongest)
        for shown, case in _cases(board, deals, decisive)
        for best in {board.strength(s, c, shown) for s in board.survivors for c in case.options(s)}
        for strongest in _those_who_equal(best, board, case, shown, board.survivors)
        if strongest
    }


def _cases(board: Board, deals: Deals, cards: list[Card]) -> Iterator[tuple[list[Card], Deals]]:
    """The deals, split by which of `cards` some survivor holds."""
    if not cards:
        yield [], deals
        return
    card, others = cards[0], [other for other in board.game.cards if other != cards[0]]
    for shown, case in _cases(board, deals, cards[1:]):
        absent = case.copy()
        if all(absent.require_any(seat, others) for seat in board.survivors):
            yield shown, absent
        for seat in board.survivors:
            if (held := case.copy()).require(seat, card):
                yield [card, *shown], held


def _those_who_equal(
    best: tuple[int, int],
    board: Board,
    deals: Deals,
    shown: Collection[Card],
    seats: tuple[Seat, ...],
) -> Iterator[tuple[Seat, ...]]:
    """Which of `seats` can have the strength `best`, while all the others have less."""
    if not seats:
        yield ()
        return
    seat = seats[0]
    strengths = {card: board.strength(seat, card, shown) for card in board.game.cards}
    weaker = [card for card, strength in strengths.items() if strength < best]
    equal = [card for card, strength in strengths.items() if strength == best]
    for winner, allowed in (((), weaker), ((seat,), equal)):
        if allowed and (narrowed := deals.copy()).require_any(seat, allowed):
            for others in _those_who_equal(best, board, narrowed, shown, seats[1:]):
                yield (*winner, *others)


# --- The tracker.

MAX_EVENTS = 300


class Note(NamedTuple):
    """Something assumed or missing that the writer should hear of, and the event that it is in."""

    event_index: int
    text: str


class Tracker:
    """It is mutable, and unusable after a refusal, so each event is tried on a `copy`."""

    def __init__(
        self,
        game: Game,
        names: tuple[str, ...],
        tokens: tuple[int, ...],
        face_up: Sequence[Card],
        face_down: Card | None,
        snapshot: Snapshot | None,
    ) -> None:
        self.game, self.names, self.tokens = game, names, tokens
        first = snapshot.survivors[0] if snapshot else 0
        self.board = Board.at_start(game, first, snapshot)
        """Before the open turn."""
        self.starters = self._may_start = self.board.survivors
        self.deals = deals = Deals(game, self.board.deck_size + 1)
        """With the open turn's card played, and before its outcome."""
        for card in (*face_up, *(snapshot.cards if snapshot else ())):
            if not deals.set_aside(checked_card(game, card)):
                raise impossible(game, deals, [card], f"{a(card)} cannot be face up")
        if face_down and not deals.require(FACE_DOWN, checked_card(game, face_down)):
            raise impossible(game, deals, [face_down], f"{a(face_down)} cannot be face down")
        self.events: tuple[Event, ...] = ()
        self.dealt: dict[Seat, Card] = {}
        self.turns: tuple[Turn, ...] = ()
        self.turn_indexes: tuple[int, ...] = ()
        self.open: OpenTurn | None = None
        self.last_play_is_wasted = False
        self.has_drawn = False
        self.drew: Card | None = None
        self.held: Card | None = None
        self.declared: tuple[Seat, ...] = ()
        self.notes: tuple[Note, ...] = ()

    def copy(self) -> "Tracker":
        twin = object.__new__(Tracker)
        twin.__dict__ = self.__dict__.copy()
        twin.deals = self.deals.copy()
        return twin

    def take(self, event: Event) -> None:
        _check_fields(self.game, event)
        if len(self.events) >= MAX_EVENTS:
            raise RuleError(f"a round has at most {MAX_EVENTS} events")
        if isinstance(event, Plays):
            self._end_the_turn(event)
            event = self._plays(event)
        elif isinstance(event, Holds):
            self._holds(event)
        elif isinstance(event, Wins):
            self._wins(event.seat)
        elif isinstance(event, IsOut) and event.other:
            self._busts(event)
        elif self.open and (turn := self.open.taking(event)):
            self._go_on(turn)
        elif isinstance(event, Draws):
            self._end_the_turn(event)
            self._draws(event)
        elif isinstance(event, Shows):
            self._end_the_turn(event)
            self._shows_at_the_end(event)
        elif isinstance(event, IsOut) and self.game.can_bust:
            self._busts(event)
        else:
            if not self.open:
                self._check_the_match_goes_on()
            raise out_of_place(self.game, event)
        self.events += (event,)

    def settle(self) -> None:
        """Finish the last turn, unless it waits for a decision that could be advised on."""
        turn = self.open
        if turn and not (turn.awaits_answer or (turn.awaits_return and turn.seat in self.dealt)):
            self._close_turn()
            turn = None
        if turn is None:
            self._bust_those_who_must()

    def expect_starters(self, seats: tuple[Seat, ...]) -> None:
        self.starters, self.board = seats, self.board._replace(mover=seats[0])

    def start_with(self, seat: Seat) -> None:
        if seat not in self._may_start:
            allowed = " or ".join(whom(self.names[starter]) for starter in self._may_start)
            raise RuleError(f"{allowed} must start this round, not {whom(self.names[seat])}")
        self._may_start = (seat,)
        self.expect_starters((seat,))

    def movers_hand(self, mover: Seat) -> tuple[Card | None, Card | None]:
        """The card held and the card drawn, which needs no event if only one card can come."""
        if self.has_drawn:
            return self.held or self.deals.known(mover), self.drew
        # After a Chancellor whose cards are not told to be back, the draw may be yet to come.
        if mover not in self.dealt or (self.turns and None in self.turns[-1].returned):
            return None, None
        deals = self.deals.copy()
        deals.draw(DRAWN)
        return deals.known(mover), deals.known(DRAWN)

    def told(self) -> tuple[tuple[Turn, ...], Board]:
        """The turns and the board, with a turn that waits for a decision."""
        if self.open is None:
            return self.turns, self.board
        turn = self.open.so_far(self._drew_for(self.open))
        return (*self.turns, turn), self.board.after(turn)

    def results(self) -> set[tuple[Seat, ...]]:
        """The sets of winners that the finished round can have."""
        results = possible_winners(self.board, self.deals)
        return {winners for winners in results if set(self.declared) <= set(winners)}

    def _go_on(self, turn: OpenTurn) -> None:
        turn.check()
        self.open = turn

    def _end_the_turn(self, next_event: Plays | Draws | Shows) -> None:
        self._close_turn()
        if next_event.seat != self.board.mover or isinstance(next_event, Shows):
            self._bust_those_who_must()
        self._check_the_match_goes_on()

    def _check_the_match_goes_on(self) -> None:
        if self.board.is_cut_short:
            winner = self.names[self.board.earned[-1].seat]
            raise RuleError(f"the match is over: {who(winner, 'has')} reached the goal")

    def _holds(self, event: Holds) -> None:
        seat, name = event.seat, self.names[event.seat]
        if seat in self.dealt:
            raise RuleError(f"{who(name, 'was')} dealt a card already")
        plays = (past for past in self.events if isinstance(past, Plays))
        if self.declared or any(seat in (play.seat, play.target, play.second) for play in plays):
            raise RuleError(
                f"the card that {who(name, 'was')} dealt belongs before the first turn: "
                "a card seen later is one that the player shows"
            )
        if seat not in self.board.survivors:
            raise RuleError(f"{who(name, 'is')} out, and holds no card")
        self.deals = self.deals.copy()  # An open turn may share them.
        require_held(self.game, self.deals, seat, name, event.card)
        self.dealt = {**self.dealt, seat: event.card}
        if self.open:
            self._go_on(self.open.over(self.deals))
        elif self.has_drawn and self.board.mover == seat:
            self.held = event.card

    def _draws(self, event: Draws) -> None:
        name = self.names[event.seat]
        self._start_turn(event.seat)
        if len(event.cards) != 1:
            raise RuleError(f"a turn starts with one card drawn, not {len(event.cards)}")
        if self.drew:
            raise RuleError(f"{who(name, 'has')} drawn already, and must play")
        (card,) = event.cards
        if not self.deals.require(DRAWN, card):
            cause = f"{whom(name)} cannot draw {a(card)} here"
            raise impossible(self.game, self.deals, [card], cause)
        self.drew = card

    def _plays(self, event: Plays) -> Plays:
        """Gives the event with its play as `legal_moves` would have it."""
        self._start_turn(seat := event.seat)
        board, is_wasted = self.board, False
        if not (play := as_listed(self.game, event, board.rivals, board.marked)):
            is_wasted, is_a_rival = board.wastes(event.move), seat not in self.dealt
            play = completed(board, seat, event.move, self.names, may_lack_look=is_a_rival)
            if is_wasted and event.hit:
                raise RuleError(f"{a(play.card)} cannot hit a player who is protected")
            nobody_out = event.nobody_out and not is_wasted
            event = Plays.of(seat, play, nobody_out=nobody_out, hit=event.hit)
        turn = self._opened(seat, play, outcomes(board, self.tokens, seat, play))
        self._go_on(turn.stating(event))
        self.last_play_is_wasted = is_wasted
        is_silent = play.target is not None and not (event.nobody_out or is_wasted)
        if is_silent and play.named is None and self.game.action[play.card].has(Guess):
            raise RuleError(
                f"{a(play.card)} names a card: give it, or ? for a miss that you forgot"
            )
        return event

    def _busts(self, event: IsOut) -> None:
        """The draw puts a player out. Their cards may be told in either order, or left out."""
        self._close_turn()
        seat, cards, busters = event.seat, known((event.card, event.other)), self.game.traits(Busts)
        if not busters or not (event.other or seat == self.board.mover):
            raise out_of_place(self.game, event)
        card = next((card for card in cards if card in busters), next(iter(busters)))
        if len(rest := without(cards, card) if card in cards else cards) > 1:
            raise RuleError(f"only a hand with {a(card)} puts its holder out at the draw")
        self._start_turn(seat)
        turn = self._opened(seat, Play(card), bust(self.board, self.tokens, seat, card))
        self._go_on(turn.taking(IsOut(seat, *rest)) or turn)

    def _bust_those_who_must(self) -> None:
        while self.game.can_bust and not self.declared and self.board.mover is not None:
            hand = known(self.movers_hand(self.board.mover))
            if not busting(self.game, hand):
                return
            self._busts(IsOut(self.board.mover, *hand))
            self._close_turn()

    def _opened(self, seat: Seat, play: Play, ways: tuple[Facts, ...]) -> OpenTurn:
        deals, card, index = self.deals, play.card, len(self.events)
        if self.held and not self.drew:
            self.drew = deals.known(DRAWN)
        if not deals.play(seat, card):
            cause = f"{who(self.names[seat], 'does')} not hold {a(card)}"
            raise RuleError(cause) if self.drew else impossible(self.game, deals, [card], cause)
        self.turn_indexes += (index,)
        followed = frozenset(self.dealt)
        return OpenTurn(self.board, self.names, deals, followed, seat, play, index, ways, ways)

    def _shows_at_the_end(self, event: Shows) -> None:
        name = self.names[event.seat]
        if self.board.mover is not None:
            raise out_of_place(self.game, event)
        if event.seat not in self.board.survivors:
            raise RuleError(f"{who(name, 'is')} out, and has no card to show")
        require_held(self.game, self.deals, event.seat, name, event.card)
        if not self.results():
            raise RuleError("that card does not fit the winner already named")

    def _wins(self, seat: Seat) -> None:
        if self.open:
            self._close_last_turn(self.open, seat)
        self._bust_those_who_must()
        self._check_the_match_goes_on()
        name = self.names[seat]
        if seat not in self.board.survivors:
            raise RuleError(f"{who(name, 'is')} out, and cannot win")
        self.declared = tuple(sorted({*self.declared, seat}))
        if self.board.mover is None and not self.results():
            raise RuleError(f"{whom(name)} cannot win this showdown")

    def _close_last_turn(self, turn: OpenTurn, winner: Seat) -> None:
        """End a turn that a win follows. With two players left, it may be what put one out."""
        losers = [seat for seat in self.board.survivors if seat != winner]
        if len(losers) == 1 and self.board.deck_size and not (turn.is_decided or turn.has_a_choice):
            with suppress(RuleError):  # If it was not, the round ended in turns that are not told.
                self._go_on(turn.taking(IsOut(losers[0])) or turn)
        try:
            self._close_turn()
        except IncompleteError:
            self.open, self.has_drawn, self.drew = None, False, None

    def _start_turn(self, seat: Seat) -> None:
        if self.has_drawn and seat == self.board.mover and not self.declared:
            return
        name, is_first = self.names[seat], not (self.turns or self.has_drawn)
        if is_first and self.starters != (seat,) and seat in self.board.survivors:
            self.start_with(seat)
        mover = self.board.mover
        if mover is None or self.declared:
            raise RuleError("the round is over")
        if seat != mover:
            if seat not in self.board.survivors:
                raise RuleError(f"{who(name, 'is')} out, and takes no more turns")
            raise RuleError(f"it is {whose(self.names[mover])} turn, not {whose(name, alone=True)}")
        self.has_drawn = True
        self.deals.draw(DRAWN)
        self.held = self.deals.known(seat) if seat in self.dealt else None

    def _close_turn(self) -> None:
        if self.open is None:
            return
        turn, self.deals = self.open.closed(self._drew_for(self.open))
        if assumption := self.open.assumption():
            self.notes += (Note(self.open.index, assumption),)
        self.turns += (turn,)
        self.board = self.board.after(turn)
        self.open, self.has_drawn, self.drew, self.held = None, False, None, None

    def _drew_for(self, turn: OpenTurn) -> Card | None:
        """The turn's draw, which the card played can give away."""
        if self.drew or not self.held:
            return self.drew
        return turn.fit.kept if turn.play.card == self.held else turn.play.card


def _check_fields(game: Game, event: Event) -> None:
    checked_seat(game, event.seat)
    if isinstance(event, (Draws, Returns)):
        for card in event.cards:
            checked_card(game, card)
    elif not isinstance(event, (Wins, Keeps)) and event.card is not None:
        checked_card(game, event.card)
    if isinstance(event, IsOut) and event.other:
        checked_card(game, event.other)
