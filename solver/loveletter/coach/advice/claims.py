"""What can truly be said of one move, computed from the rules and the beliefs."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Literal, NamedTuple, TypeAlias

from loveletter.coach.advice.exposure import exposure
from loveletter.coach.advice.themes import ENDGAME_CARDS
from loveletter.coach.wording import CERTAIN, counted, listed, percent
from loveletter.rules import Card, Effect, Move, Play, Return, Seat, View
from loveletter.rules.moves import is_barred, without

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
    "danger",
    "match",
    "later",
]

_NEARLY_CERTAIN = 0.9999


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
        self.view, self.move = view, move
        self.value, self.effect = view.game.value, view.game.effect
        self.beliefs = {view.names.index(name): belief for name, belief in beliefs.items()}
        spent = move.cards if isinstance(move, Return) else (move.card,)
        (self.kept,) = without(view.hand, *spent)
        self.is_last_turn = view.deck_size == 0 and isinstance(move, Play)

    def all(self) -> Iterator[Claim]:
        move = self.move
        if isinstance(move, Return):
            yield self._returning(move)
            yield from self._showdown()
            return
        effect = self.effect[move.card]
        if effect is Effect.LOSE:
            yield Claim("knocked out", "puts you out", chance=1.0)
        elif effect is Effect.REDRAW and move.target == self.view.seat:
            yield self._redrawing()
        elif effect is Effect.TRADE and move.target is not None:
            yield from self._trading(move.target)
        elif effect is Effect.EXCHANGE and self.view.deck_size:
            choice = "either of 2" if self.view.deck_size == 1 else "any one of 3"
            yield Claim("effect", f"lets you keep {choice} cards")
        else:
            yield from self._keeping(move, effect)

    def _keeping(self, play: Play, effect: Effect) -> Iterator[Claim]:
        """The claims of a move that leaves the other card in hand."""
        risks = [] if play.target is None else [*self._knock_outs(play, play.target, effect)]
        yield from risks
        if sum(claim.chance or 0 for claim in risks) >= _NEARLY_CERTAIN and (
            len(self.beliefs) == 1 or risks[0].topic == "knocked out"
        ):
            return
        yield from self._own_rule(play, effect)
        if not self.is_last_turn:
            if effect is Effect.PROTECT:
                yield Claim("effect", "protects you until your next turn")
            else:
                yield from self._secrecy(play, effect)
        is_late = self.view.deck_size <= ENDGAME_CARDS
        gone = [claim.seat for claim in risks if claim.topic == "knock out" and claim.chance == 1]
        showdown = [*self._showdown(gone)] if effect is not Effect.COMPARE or not risks else []
        if is_late:
            yield from showdown
        if not risks:
            yield from self._quiet_effect(play, effect)
        if not is_late:
            yield from showdown

    def _knock_outs(self, play: Play, target: Seat, effect: Effect) -> Iterator[Claim]:
        name, mine = self.view.names[target], self.value[self.kept]
        if effect is Effect.GUESS:
            hit = self._chance(target, lambda card: card == play.guess)
            text = f"knocks {name} out {_how_often(hit)}" if hit else "cannot hit"
            yield Claim("knock out", text, seat=target, card=play.guess, chance=hit)
            if not hit and play.guess == self.kept and not self.is_last_turn:
                yield Claim("hides", f"bluffs that you do not hold the {self.kept}", card=self.kept)
        elif effect is Effect.COMPARE:
            won = self._chance(target, lambda card: self.value[card] < mine)
            lost = self._chance(target, lambda card: self.value[card] > mine)
            if won:
                text = f"knocks {name} out {_how_often(won)}"
                yield Claim("knock out", text, seat=target, chance=won)
            if lost:
                text = f"puts you out {_how_often(lost)}"
                yield Claim("knocked out", text, seat=target, chance=lost)
            if not won and not lost:
                yield Claim("knock out", "can only tie", seat=target, chance=0.0)
        elif effect is Effect.REDRAW:
            hit = self._chance(target, lambda card: self.effect[card] is Effect.LOSE)
            text = f"makes {name} discard the Princess {_how_often(hit)}"
            if not hit:
                text = f"makes {name} change a card that cannot be the Princess"
            yield Claim("knock out", text, seat=target, card=Card.PRINCESS, chance=hit)

    def _secrecy(self, play: Play, effect: Effect) -> Iterator[Claim]:
        if seen := exposure(self.view):
            names = listed(self.view.names[seat] for seat in seen.rivals)
            which = f"the {seen.card} that {names} saw"
            if seen.card == play.card:
                yield Claim("hides", f"spends {which}", seat=seen.rivals[0], card=seen.card)
            else:
                text = f"leaves you with {which}{self._guards_about(seen.card)}"
                yield Claim("gives away", text, seat=seen.rivals[0], card=seen.card)
        elif effect is Effect.COMPARE and play.target is not None:
            tie = self._chance(play.target, lambda card: self.value[card] == self.value[self.kept])
            if tie:
                text = f"gives your {self.kept} away in a tie {_how_often(tie)}"
                yield Claim("gives away", text, seat=play.target, card=self.kept, chance=tie)

    def _guards_about(self, exposed: Card) -> str:
        guards = self.view.unseen[self.view.game.index[Card.GUARD]]
        if not guards or exposed is Card.GUARD:
            return ""
        return f" ({counted(guards, 'Guard')} among the {sum(self.view.unseen)} unseen cards)"

    def _own_rule(self, play: Play, effect: Effect) -> Iterator[Claim]:
        """What the Countess and the Spy do, which needs no target."""
        view = self.view
        if is_barred(view.game, self.kept, play.card):
            yield Claim("effect", f"is forced by your {self.kept}", card=self.kept)
        elif effect is Effect.BONUS:
            spies = [s for s in (view.seat, *self.beliefs) if play.card in view.discards[s]]
            if not spies:
                yield Claim("effect", "gives you the only claim to the Spy's token")
            elif view.seat not in spies and len(spies) == 1:
                text = f"contests {view.names[spies[0]]}'s claim to the Spy's token"
                yield Claim("effect", text, seat=spies[0])

    def _quiet_effect(self, play: Play, effect: Effect) -> Iterator[Claim]:
        view = self.view
        if play.target is not None and not self.is_last_turn:
            name, belief = view.names[play.target], self.beliefs[play.target]
            card = max(belief, key=belief.__getitem__)
            text = f"shows you {name}'s card (at a guess the {card}, {percent(belief[card])})"
            if len(belief) == 1:
                text = f"shows you a card that you know to be the {card}"
            yield Claim("effect", text, seat=play.target, card=card, chance=belief[card])
        elif play.target is None and view.game.action[play.card].aim:
            yield Claim("effect", "has nobody to target")

    def _showdown(self, gone: Collection[Seat | None] = ()) -> Iterator[Claim]:
        """Against the rival who is hardest to beat, of those whom the move may leave in."""
        mine, left = self.value[self.kept], self.view.deck_size
        if self.view.is_returning:
            left += len(self.view.hand) - 1
        chance, seat = min(
            (self._chance(seat, lambda card: self.value[card] < mine), seat)
            for seat in self.beliefs
            if seat not in gone
        )
        when = f"with {counted(left, 'card')} left to draw" if left else "for the showdown"
        held = f"the card that {self.view.names[seat]} holds now"
        odds = f"beats {held} {_how_often(chance)}" if chance else f"is no higher than {held}"
        keeps = f"keeps the {self.kept}" + (f" {when}" if left <= ENDGAME_CARDS else "")
        yield Claim("showdown", f"{keeps}, which {odds}", seat=seat, card=self.kept, chance=chance)

    def _redrawing(self) -> Claim:
        if self.effect[self.kept] is Effect.LOSE:
            return Claim("knocked out", f"discards your {self.kept} and puts you out", chance=1.0)
        seen = exposure(self.view)
        if seen and seen.card == self.kept and not self.is_last_turn:
            names = listed(self.view.names[seat] for seat in seen.rivals)
            text = f"swaps the {self.kept} that {names} saw for a new card"
            return Claim("hides", text, seat=seen.rivals[0], card=self.kept)
        new = "the face-down card" if self.is_last_turn else "a new card"
        return Claim("effect", f"swaps your {self.kept} for {new}", card=self.kept)

    def _trading(self, target: Seat) -> Iterator[Claim]:
        name, mine = self.view.names[target], self.value[self.kept]
        higher = self._chance(target, lambda card: self.value[card] > mine)
        gain = f"is higher {_how_often(higher)}" if higher else "cannot be higher"
        text = f"trades your {self.kept} for a card that {gain}"
        yield Claim("trade", text, seat=target, card=self.kept, chance=higher)
        if not self.is_last_turn:
            armed = ", with a Guard to name it" if self.kept is Card.GUARD else ""
            yield Claim("gives away", f"lets {name} know your new card{armed}", seat=target)

    def _returning(self, move: Return) -> Claim:
        first, above = move.cards[0], self.view.deck_size
        place = f"under {counted(above, 'card')}" if above else "next to be drawn"
        return Claim("effect", f"puts the {first} {place}", card=first)

    def _chance(self, seat: Seat, holds: Callable[[Card], bool]) -> float:
        """It is 1 only if the rules leave no other card, however strong the belief."""
        belief = self.beliefs[seat]
        if all(map(holds, belief)):
            return 1.0
        return min(_NEARLY_CERTAIN, sum(chance for card, chance in belief.items() if holds(card)))


def _how_often(chance: float) -> str:
    return "for certain" if chance >= CERTAIN else f"{percent(chance)} of the time"
