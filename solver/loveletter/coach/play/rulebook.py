"""The rules in our own few words, for a player who needs reminding.

A card's rule is put together from its steps and its trait, so a new card needs no new text.
"""

from collections.abc import Iterator
from typing import assert_never

from loveletter.coach.wording import counted, one, the
from loveletter.rules import Card, Game, Ties, steps
from loveletter.rules.moves import UNNAMEABLE
from loveletter.rules.wording import listed

_TIES = {
    Ties.DISCARDS: "Between equal cards, the higher sum of discards wins.",
    Ties.ALL: "Equal cards all win.",
    Ties.NOBODY: "Between equal cards, the higher sum of discards wins, or else nobody does.",
}


def summary(game: Game) -> str:
    goal = f"{counted(game.goal, 'token')} {'wins' if game.goal == 1 else 'win'} the match"
    at_once = ", even in mid-round" if game.pays_in_mid_round else ""
    play_off = " Players who get there together play one more round." * game.edition.has_play_off
    return (
        "You hold one card. On your turn, draw a second and play one of the two. Win the round by "
        f"being the last one in, or by holding the highest card when the deck runs out. "
        f"{_TIES[game.ties]} A round won is a token, and {goal}{at_once}.{play_off}"
    )


def fine_print(game: Game) -> list[str]:
    """What the summary and the cards' own rules leave out."""
    face_up = f", and {game.face_up} more are set aside face up" if game.face_up else ""
    actions = {game.action[card] for card in game.all_cards}
    tie = " If that is equal too, they all win." if game.ties is Ties.DISCARDS else ""
    may_waste = game.edition.may_choose_protected
    lines = {
        f"Before the deal one card is set aside face down, unseen{face_up}.": True,
        "Cards played and discarded stay face up. A player who is out shows their card.": True,
        "If everyone that a card could aim at is protected, it is played with no effect. But a "
        "card that may aim at its own player must then do so.": not may_waste,
        "A card may be aimed at a protected player, and then has no effect. So no card ever has to "
        "aim at its own player.": may_waste,
        "When two players compare cards and the values are equal, nobody is out.": any(
            action.has(steps.Compare) for action in actions
        ),
        "A player who must draw when the deck is empty takes the face-down card.": any(
            action.has(steps.Redraw) for action in actions
        ),
        f"A round ends after the turn that empties the deck. {_TIES[game.ties]}{tie}": True,
        "A round's winner starts the next. If there is not just one, draw lots.": True,
    }
    return [line for line, applies in lines.items() if applies]


def rule_of(game: Game, card: Card) -> str:
    """What the card does, without the last full stop."""
    trait = game.trait[card]
    parts = [_action(game, game.action[card]), trait and _trait(trait)]
    return ". ".join(part[0].upper() + part[1:] for part in parts if part) or "No effect"


def _action(game: Game, action: steps.Action) -> str:
    return ", then ".join(_step(game, step, action.aim or steps.Aim()) for step in action.steps)


def _step(game: Game, step: steps.Step, aim: steps.Aim) -> str:
    whom = _whom(aim)
    match step:
        case steps.Guess(hit):
            return f"name {whom} and {_nameable(game, aim)}: {', and '.join(_hit(game, hit, aim))}"
        case steps.Look() if aim.looks:
            return "you see one of the two"
        case steps.Look():
            return f"see {whom}'s card" if aim.sizes == (1,) else f"see the cards of {whom}"
        case steps.Compare(higher_is_out):
            loser = "higher" if higher_is_out else "lower"
            return f"compare your other card with {whom}'s: the {loser} is out"
        case steps.Swap():
            return f"trade cards with {whom}" if aim.sizes == (1,) else f"{whom}, trade cards"
        case steps.Redraw(optional):
            does = (
                "may discard their card and draw" if optional else "discards their card and draws"
            )
            return f"{whom}{',' * aim.includes_me} {does} another"
        case steps.Exchange():
            return "draw two, keep one of your three, and put the others under the deck"
        case steps.PutOut():
            return f"{whom} is out"
        case steps.Earn(unless):
            return "you gain a token" + (f" unless you named {the(unless)}" if unless else "")
        case steps.Protect() if game.edition.may_choose_protected:
            return "until your next turn, a card that is aimed at you does nothing"
        case steps.Protect():
            return "nobody can target you until your next turn"
        case steps.Mark():
            return f"mark {whom}: the next card played must choose them, if it chooses anyone"
        case steps.Bet():
            return f"back {whom}: if they win the round, you gain a token"
    assert_never(step)


def _hit(game: Game, hit: tuple[steps.Step, ...], aim: steps.Aim) -> Iterator[str]:
    """The steps that follow a correct guess, whose target is by then `they`."""
    condition = "if they hold it, "
    for step in hit:
        if isinstance(step, steps.PutOut):
            yield f"{condition}they are out"
        elif isinstance(step, steps.Redraw):
            yield f"{condition}they {'may ' * step.optional}discard it and draw another"
        else:
            yield condition + _step(game, step, aim)
        condition = ""


def _whom(aim: steps.Aim) -> str:
    if aim.sizes == (1,):
        return "any player, you included" if aim.includes_me else "a rival"
    many = listed((("one", "two")[size - 1] for size in aim.sizes), "or")
    return f"any {many} players, you included" if aim.includes_me else f"{many} rivals"


def _nameable(game: Game, aim: steps.Aim) -> str:
    if aim.names is steps.Naming.NUMBER:
        return f"any number but {UNNAMEABLE}"
    barred = [card for card in game.cards if game.value[card] == UNNAMEABLE]
    return f"any card but {listed(barred, 'or')}" if barred else "any card"


def _trait(trait: steps.Trait) -> str:
    match trait:
        case steps.Forced(by):
            return f"must be played if your other card is {listed(map(one, by), 'or')}"
        case steps.Busts(at):
            return f"if it and your other card add up to {at} or more, you are out as you draw"
        case steps.Ambush(against):
            return f"while you hold it, whoever aims {one(against)} at you is out, and you redraw"
        case steps.Fatal():
            return "playing or discarding it puts you out"
        case steps.SoleBonus():
            return "a token, if you are the only survivor who played or discarded one"
        case steps.Consolation():
            return "once it is among your discards, being put out earns you a token"
        case steps.ShowdownBonus(points):
            return f"each one among your discards adds {points} to your card at the showdown"
        case steps.Worth(value):
            return f"at the showdown it is worth {value}"
        case steps.LosesTo(card):
            return f"at the showdown it loses to {the(card)}"
    assert_never(trait)
