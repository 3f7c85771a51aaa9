"""The rules in our own few words, for a player who needs reminding.

A card's rule is put together from its steps and its trait, so a new card needs no new text.
"""

from collections.abc import Iterator
from typing import assert_never

from loveletter.coach.wording import counted, one, the
from loveletter.rules import Card, Game, Ties, steps
from loveletter.rules.moves import UNNAMEABLE
from loveletter.rules.wording import a, listed

_TITLES = {"hobbit": "The Hobbit", "kanai": "Kanai Factory", "2019": "The 2019 edition"}
_TIES = {
    Ties.DISCARDS: "Between equal cards, the higher sum of discards wins.",
    Ties.ALL: "Equal cards all win.",
    Ties.NOBODY: "Between equal cards, the higher sum of discards wins, or else nobody does.",
}


def title_of(game: Game) -> str:
    name = game.edition.name
    return f"{_TITLES.get(name, name.capitalize())} for {game.players} players"


def caveat(game: Game) -> str:
    """What to tell someone who takes the game for the one in their box."""
    if game.players >= game.edition.usual_players:
        return ""
    return (
        f"With fewer than {game.edition.usual_players} players, this box plays Classic, with 16 "
        f"cards: choose that game. Using all {len(game.all_cards)} is a house rule."
    )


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
    cards = dict.fromkeys(game.all_cards)
    return [
        *(line for line, applies in lines.items() if applies),
        *dict.fromkeys(_capital(line) for card in cards for line in _fine_points(game, card)),
    ]


def _fine_points(game: Game, card: Card) -> Iterator[str]:
    """What players ask about a card that Classic lacks, or that has new neighbours."""
    action, it = game.action[card], the(card)
    aim = action.aim or steps.Aim()
    twins = [c for c in game.cards if game.value[c] == game.value[card]]
    if aim.names is steps.Naming.NUMBER:
        yield "A guess names a number, and hits any card of that value."
    elif len(twins) > 1 and not any(_names_numbers(each) for each in game.action.values()):
        yield f"A guess names a card, so {listed(map(the, twins), 'and')} are different guesses."
    if action.has(steps.Exchange):
        yield (
            f"{it}'s cards go under the deck in the order you choose, unseen, and can be drawn "
            "later. With one card left, draw and return one. With none, it does nothing."
        )
    if action.has(steps.Mark):
        yield (
            f"{it}'s mark limits whom the next card chooses, not which card is played. A card that "
            "cannot choose the marked player does nothing. Any card uses the mark up."
        )
    if action.has(steps.Bet):
        yield f"{it}'s bet stands even if you are out, and pays if your player shares the win."
    if action.asks_for_an_answer:
        yield f"After {it} hits, the target decides at once, even on the last turn."
    if action.has(steps.Earn):
        yield f"{it}'s token is paid at once. If it wins the match, the round stops there."
    if aim.looks:
        yield f"{it}'s trade is not a discard, so it puts nobody out."
    match game.trait[card]:
        case steps.SoleBonus():
            yield (
                f"{it}'s token is paid at the round's end, besides the winner's. Two of your own "
                "earn just one, and if two survivors each have one, nobody gets it."
            )
        case steps.Ambush(against):
            yield f"{it} strikes whatever {the(against)} names. To any other card it is a plain 0."
        case steps.Consolation():
            yield f"{it} pays nothing from your hand, nor for losing a showdown."
        case steps.ShowdownBonus():
            yield f"{it} adds nothing in a guess or a comparison, nor from your hand."
        case steps.Worth():
            yield f"In a comparison, and among your discards, {it} is {a(game.value[card])}."
        case steps.LosesTo(other):
            yield f"If anyone shows {the(other)} at the showdown, {it} cannot win at all."
        case steps.Busts():
            yield f"If {it} puts you out, show both cards and play neither."


def _names_numbers(action: steps.Action) -> bool:
    return bool(action.aim and action.aim.names is steps.Naming.NUMBER)


def rule_of(game: Game, card: Card) -> str:
    """What the card does, without the last full stop."""
    trait = game.trait[card]
    parts = [_action(game, game.action[card]), trait and _trait(trait)]
    return ". ".join(_capital(part) for part in parts if part) or "No effect"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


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
