"""What can truly be said of one move, computed from the rules and the beliefs."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, TypeAlias

from loveletter.coach.advice.themes import ENDGAME_CARDS, Exposure, exposure
from loveletter.coach.wording import CERTAIN, copies, counted, listed, one, percent, the
from loveletter.engines.deductions import foreseen, is_out, tokens_in
from loveletter.rules import Answer, Card, Move, Play, Return, Seat, Ties, Turn, View, steps
from loveletter.rules.facts import Reason, has_reason
from loveletter.rules.moves import UNNAMEABLE, busting, cards_named, is_barred, without

Beliefs: TypeAlias = Mapping[str, Mapping[Card, float]]
Topic: TypeAlias = Literal[
    "knock out",
    "knocked out",
    "gives away",
    "hides",
    "showdown",
    "trade",
    "effect",
    "reading",
    "tokens",
    "close",
    "at once",
    "danger",
    "match",
    "later",
    "toss-up",
]

_NEARLY_CERTAIN = 0.9999
_WORTH_SAYING = 0.02  # of a risk that comes with a move and is not its point


class Claim(NamedTuple):
    """One statement, with the rival, the card and the chance that it speaks of, if any."""

    topic: Topic
    text: str
    """It follows the move's name, unless it is about no move, and so stands alone."""
    move: Move | None = None
    seat: Seat | None = None
    card: Card | None = None
    chance: float | None = None


def claims_about(view: View, beliefs: Beliefs, move: Move) -> list[Claim]:
    """At least one, the most telling first."""
    claims = _Claims(view, beliefs, move).all()
    return [claim._replace(move=move) for claim in claims]


class _Claims:
    def __init__(self, view: View, beliefs: Beliefs, move: Move) -> None:
        self.view, self.game, self.move = view, view.game, move
        self.beliefs = {view.names.index(name): belief for name, belief in beliefs.items()}
        spent = (move.card,) if isinstance(move, Play) else getattr(move, "cards", ())
        (self.kept,) = without(view.hand, *spent)
        self.is_last_turn = view.deck_size == 0 and not isinstance(move, Return)

    def all(self) -> Iterator[Claim]:
        move, me = self.move, self.view.seat
        if isinstance(move, Return):
            yield self._returning(move)
            yield from self._showdown()
            return
        if isinstance(move, Answer):
            yield from self._redrawing() if move.discards else self._standing()
            return
        action, rivals = self.game.action[move.card], [s for s in move.targets if s != me]
        if isinstance(self.game.trait[move.card], steps.Fatal):
            yield Claim("knocked out", "puts you out", chance=1.0)
            yield from self._consolation(me)
        elif action.aim and (shielded := self._wasted_on(move)) is not None:
            why = f"{self.view.names[shielded]} is protected"
            yield Claim("effect", f"sheds {the(move.card)} for no effect ({why})", seat=shielded)
            yield from self._keeping(Play(move.card), steps.Action())
        elif action.has(steps.Redraw) and move.target == me:
            yield from self._redrawing()
        elif action.has(steps.Swap) and len(rivals) == 1:
            yield from self._trading(rivals[0])
        elif action.has(steps.Exchange) and self.view.deck_size:
            choice = "either of 2" if self.view.deck_size == 1 else "any one of 3"
            yield Claim("effect", f"lets you keep {choice} cards")
        else:
            yield from self._keeping(move, action)

    def _wasted_on(self, play: Play) -> Seat | None:
        board = self.view.board
        return board.wasted_on if play.target is None or board.wastes(play) else None

    def _keeping(self, play: Play, action: steps.Action) -> Iterator[Claim]:
        """The claims of a move that leaves the other card in hand."""
        risks = [*self._risks(play, action)] if play.target in self.beliefs else []
        yield from risks
        outs = [claim for claim in risks if claim.topic in ("knock out", "knocked out")]
        if sum(claim.chance or 0 for claim in outs) >= _NEARLY_CERTAIN and (
            len(self.beliefs) == 1 or outs[0].topic == "knocked out"
        ):
            return
        if is_barred(self.game, self.kept, play.card):
            yield Claim("effect", f"is forced by your {self.kept}", card=self.kept)
        yield from self._among_the_discards(play.card)
        yield from self._influence(play, action)
        if not self.is_last_turn:
            if is_safe := action.has(steps.Protect):
                yield Claim("effect", "protects you until your next turn")
            yield from self._next_draw()
            yield from () if is_safe else self._secrecy(play, action)
        is_late = self.view.deck_size <= ENDGAME_CARDS
        gone = [claim.seat for claim in risks if claim.topic == "knock out" and claim.chance == 1]
        if action.has(steps.Redraw) and not action.has(steps.Guess):
            gone += play.targets
        showdown = [] if risks and action.has(steps.Compare) else [*self._showdown(gone)]
        if is_late:
            yield from showdown
        if not risks:
            yield from self._quiet_effect(play, action)
        if not is_late:
            yield from showdown

    def _risks(self, play: Play, action: steps.Action) -> Iterator[Claim]:
        """What hangs on the target's card."""
        me, target = self.view.seat, play.targets[0]
        if not any(map(action.has, (steps.Guess, steps.Compare, steps.Redraw))):
            return
        name = self.view.names[target]
        ways = {card: foreseen(self.view, play, card) for card in self.beliefs[target]}
        won = self._chance(target, lambda card: is_out(ways[card], target))
        lost = self._chance(target, lambda card: is_out(ways[card], me))
        hit = self._chance(target, lambda card: has_reason(ways[card], Reason.HIT))
        paid = self._chance(
            target, lambda card: tokens_in(ways[card], me) > 0 and not is_out(ways[card], me)
        )
        if action.has(steps.Redraw) and not action.has(steps.Guess):
            fatal = next(iter(self.game.traits(steps.Fatal)))
            text = f"makes {name} discard {the(fatal)} {_how_often(won)}"
            if not won:
                held, *others = self.beliefs[target]
                what = f"a card that cannot be {the(fatal)}" if others else the(held)
                text = f"makes {name} change {what}"
            yield Claim("knock out", text, seat=target, card=fatal, chance=won)
        elif won:
            prize = (
                (" for the match" if self._is_one_short(me) else " for an extra token")
                if paid
                else ""
            )
            if any(bet.seat == me and bet.other == target for bet in self.view.bets):
                name += ", on whom you have bet,"
            text = f"knocks {name} out{prize} {_how_often(won)}"
            yield Claim("knock out", text, seat=target, card=play.guess, chance=won)
        elif paid:
            text = f"{self._prize(me)} {_how_often(paid)}"
            yield Claim("tokens", text, seat=target, card=play.guess, chance=paid)
        elif action.has(steps.Guess) and not hit:
            yield Claim("knock out", "cannot hit", seat=target, card=play.guess, chance=0.0)
            if self.kept in cards_named(self.game, play) and not self.is_last_turn:
                text = f"bluffs that you do not hold {the(self.kept)}"
                yield Claim("hides", text, card=self.kept)
        elif not lost:
            yield Claim("knock out", "can only tie", seat=target, chance=0.0)
        traps = [card for card, way in ways.items() if has_reason(way, Reason.AMBUSH)]
        if traps and lost < _WORTH_SAYING:
            lost = 0
        if lost:
            text = f"puts you out{f' through {the(traps[0])}' if traps else ''} {_how_often(lost)}"
            yield Claim("knocked out", text, seat=target, chance=lost)
        for seat, chance in (target, won), (me, lost):
            yield from self._consolation(seat) if chance else ()

    def _prize(self, seat: Seat) -> str:
        """What one more token does for `seat`."""
        whom = "you" if seat == self.view.seat else self.view.names[seat]
        return f"wins {whom} the match" if self._is_one_short(seat) else f"earns {whom} a token"

    def _is_one_short(self, seat: Seat) -> bool:
        return self.view.tokens[seat] + tokens_in(self.view.awards, seat) + 1 >= self.game.goal

    def _consolation(self, seat: Seat) -> Iterator[Claim]:
        for token in self.view.board.consolations(seat)[:1]:
            text = f"then {self._prize(seat)} through the {token.card}"
            yield Claim("tokens", text, seat=seat, card=token.card)

    def _secrecy(self, play: Play, action: steps.Action) -> Iterator[Claim]:
        trait = self.game.trait[self.kept]
        if seen := exposure(self.view):
            if seen.card == play.card:
                text = f"spends {self._exposed(seen)}"
                yield Claim("hides", text, seat=seen.rivals[0], card=seen.card)
            else:
                yield self._left_exposed(seen)
        elif action.has(steps.Compare) and play.target is not None:
            value = self.game.value
            if tie := self._chance(play.target, lambda card: value[card] == value[self.kept]):
                text = f"gives your {self.kept} away in a tie {_how_often(tie)}"
                yield Claim("gives away", text, seat=play.target, card=self.kept, chance=tie)
        if isinstance(trait, steps.Ambush) and self.view.unseen[self.game.index[trait.against]]:
            text = f"leaves {the(self.kept)} in wait for {one(trait.against)}"
            yield Claim("effect", text + self._about(trait.against), card=self.kept)

    def _exposed(self, seen: Exposure) -> str:
        if seen.was_named:
            return f"the {seen.card} whose number everyone knows"
        names = (self.view.names[seat] for seat in self._in_turn(seen.rivals))
        return f"the {seen.card} that {listed(names)} saw"

    def _left_exposed(self, seen: Exposure) -> Claim:
        guard = self._guard_against(seen.card)
        text = f"leaves you with {self._exposed(seen)}{self._about(guard) if guard else ''}"
        return Claim("gives away", text, seat=seen.rivals[0], card=seen.card)

    def _guard_against(self, card: Card) -> Card | None:
        """The card that could put out whoever is known to hold `card`, by naming it."""
        game = self.game
        if game.value[card] == UNNAMEABLE or isinstance(game.trait[card], steps.Ambush):
            return None
        return next((guard for guard in game.cards if game.action[guard].has(steps.PutOut)), None)

    def _about(self, card: Card) -> str:
        left, unseen = self.view.unseen[self.game.index[card]], sum(self.view.unseen)
        return f" ({copies(left, card)} among the {unseen} unseen cards)" if left else ""

    def _among_the_discards(self, card: Card) -> Iterator[Claim]:
        """What a card does by lying there, however it came."""
        view = self.view
        match self.game.trait[card]:
            case steps.SoleBonus():
                spies = [s for s in (view.seat, *self.beliefs) if card in view.discards[s]]
                if not spies:
                    yield Claim("effect", f"gives you the only claim to {the(card)}'s token")
                elif view.seat not in spies and len(spies) == 1:
                    text = f"contests {view.names[spies[0]]}'s claim to {the(card)}'s token"
                    yield Claim("effect", text, seat=spies[0])
            case steps.ShowdownBonus(points):
                yield Claim("effect", f"adds {points} to your card at the showdown", card=card)
            case steps.Consolation() if not self.is_last_turn:
                yield Claim("effect", f"{self._prize(view.seat)} if you are put out", card=card)

    def _influence(self, play: Play, action: steps.Action) -> Iterator[Claim]:
        """A bet or a mark."""
        view, target = self.view, play.target
        if target is None:
            return
        name = "you" if target == view.seat else view.names[target]
        if action.has(steps.Bet):
            yield Claim("effect", f"earns you a token if {name} wins the round", seat=target)
        elif action.has(steps.Mark) and not self.is_last_turn:
            follower = self._in_turn(self.beliefs)[0]
            text = f"turns {view.names[follower]}'s card on {name} (if it chooses anyone)"
            if follower == target:
                text = f"makes {name}, who plays next, waste any card that only chooses rivals"
            yield Claim("effect", text, seat=target)

    def _next_draw(self) -> Iterator[Claim]:
        """The chance that the next card drawn is too high beside the one kept."""
        view, game = self.view, self.game
        too_high = [card for card in game.cards if busting(game, (self.kept, card))]
        if not too_high or view.deck_size <= len(self.beliefs):
            return
        held = sum(belief.get(card, 0) for belief in self.beliefs.values() for card in too_high)
        left = sum(view.unseen[game.index[card]] for card in too_high) - held
        if (chance := left / (sum(view.unseen) - len(self.beliefs))) >= _WORTH_SAYING:
            text = f"risks a next draw too high for your {self.kept} ({percent(chance)})"
            yield Claim("danger", text, card=self.kept, chance=chance)

    def _quiet_effect(self, play: Play, action: steps.Action) -> Iterator[Claim]:
        names = [self.view.names[seat] for seat in self._in_turn(play.targets)]
        if action.aim and not names:
            is_bound = self.view.marked is not None and self.view.board.rivals
            text = (
                "does nothing, as it cannot obey the mark" if is_bound else "has nobody to target"
            )
            yield Claim("effect", text)
        elif action.has(steps.Swap):
            yield Claim("effect", f"makes {listed(names)} trade cards")
        if not action.has(steps.Look) or not names or self.is_last_turn:
            return
        if play.look is not None:
            (giver,) = set(play.targets) - {play.look}
            yield self._sight(giver, f"the card that {self.view.names[play.look]} gets")
        elif len(names) > 1:
            yield Claim("effect", f"shows you the cards of {listed(names)}")
        else:
            yield self._sight(play.targets[0], f"{names[0]}'s card")

    def _sight(self, holder: Seat, which: str) -> Claim:
        belief = self.beliefs[holder]
        card = max(belief, key=belief.__getitem__)
        text = f"shows you {which} (at a guess {the(card)}, {percent(belief[card])})"
        if len(belief) == 1:
            text = f"shows you a card that you know to be {the(card)}"
        return Claim("effect", text, seat=holder, card=card, chance=belief[card])

    def _showdown(self, gone: Collection[Seat | None] = ()) -> Iterator[Claim]:
        """Against the rival who is hardest to beat, of those whose card the move may leave."""
        view, mine, left, board = self.view, self.kept, self.view.deck_size, self.view.board
        if view.is_returning:
            left += len(view.hand) - 1
        if isinstance(self.move, Play):
            board = board.after(Turn.of(view.seat, self.move, None, mine, ()))

        def lead(seat: Seat, card: Card) -> int:
            """Discards settle equal cards, but can change until the last turn."""
            parts, shown = slice(None if self.is_last_turn else 1), (mine, card)
            ours = board.strength(view.seat, mine, shown)[parts]
            theirs = board.strength(seat, card, shown)[parts]
            return (ours > theirs) - (ours < theirs)

        def beats(seat: Seat, card: Card) -> bool:
            return lead(seat, card) > 0

        when = f"with {counted(left, 'card')} left to draw" if left else "for the showdown"
        keeps = f"keeps {the(mine)}" + (f" {when}" if left <= ENDGAME_CARDS else "")
        if not (rivals := self._in_turn(seat for seat in self.beliefs if seat not in gone)):
            yield Claim("showdown", keeps, card=mine)
            return
        chances = {seat: self._chance(seat, functools.partial(beats, seat)) for seat in rivals}
        seat = min(rivals, key=chances.__getitem__)
        chance, tie = chances[seat], self._chance(seat, lambda card: lead(seat, card) == 0)
        held = f"the card that {view.names[seat]} holds now"
        if self.is_last_turn:
            held = f"{view.names[seat]}'s card"
        odds = f"beats {held} {_how_often(chance)}" if chance else f"cannot beat {held}"
        if self.is_last_turn and tie:
            ends = "a round that nobody wins" if self.game.ties is Ties.NOBODY else "a shared round"
            odds += f", {'and' if chance else 'but'} ties for {ends} {_how_often(tie)}"
        yield Claim("showdown", f"{keeps}, which {odds}", seat=seat, card=mine, chance=chance)

    def _standing(self) -> Iterator[Claim]:
        """Keeping a card that a guess has hit."""
        if (seen := exposure(self.view)) and not self.is_last_turn:
            yield self._left_exposed(seen)
        if self.view.deck_size <= ENDGAME_CARDS or not seen:
            yield from self._showdown()

    def _redrawing(self) -> Iterator[Claim]:
        if isinstance(self.game.trait[self.kept], steps.Fatal):
            yield Claim("knocked out", f"discards your {self.kept} and puts you out", chance=1.0)
            yield from self._consolation(self.view.seat)
            return
        seen = exposure(self.view)
        if seen and seen.card == self.kept and not self.is_last_turn:
            text = f"swaps {self._exposed(seen)} for a new card"
            yield Claim("hides", text, seat=seen.rivals[0], card=self.kept)
        else:
            new = "the face-down card" if self.is_last_turn else "a new card"
            yield Claim("effect", f"swaps your {self.kept} for {new}", card=self.kept)
            if seen and isinstance(self.move, Play) and not self.is_last_turn:
                text = f"spends {self._exposed(seen)}"
                yield Claim("hides", text, seat=seen.rivals[0], card=seen.card)
        yield from self._among_the_discards(self.kept)

    def _trading(self, target: Seat) -> Iterator[Claim]:
        view, name = self.view, self.view.names[target]
        mine = view.board.strength(view.seat, self.kept)
        higher = self._chance(target, lambda card: view.board.strength(view.seat, card) > mine)
        more = "worth more" if self.game.traits(steps.Worth) else "higher"
        gain = f"is {more} {_how_often(higher)}" if higher else f"cannot be {more}"
        text = f"hands {name} your {self.kept} for a card that {gain}"
        yield Claim("trade", text, seat=target, card=self.kept, chance=higher)
        if not self.is_last_turn:
            is_armed = self.game.action[self.kept].has(steps.Guess)
            armed = f", with {one(self.kept)} to name it" if is_armed else ""
            yield Claim("gives away", f"lets {name} know your new card{armed}", seat=target)

    def _returning(self, move: Return) -> Claim:
        first, above = move.cards[0], self.view.deck_size
        place = f"under {counted(above, 'card')}" if above else "next to be drawn"
        return Claim("effect", f"puts {the(first)} {place}", card=first)

    def _in_turn(self, seats: Iterable[Seat]) -> list[Seat]:
        return sorted(seats, key=lambda seat: (seat - self.view.seat) % self.game.players)

    def _chance(self, seat: Seat, holds: Callable[[Card], bool]) -> float:
        """It is 1 only if the rules leave no other card, however strong the belief."""
        belief = self.beliefs[seat]
        if all(map(holds, belief)):
            return 1.0
        return min(_NEARLY_CERTAIN, sum(chance for card, chance in belief.items() if holds(card)))


def _how_often(chance: float) -> str:
    return "for certain" if chance >= CERTAIN else f"{percent(chance)} of the time"
