"""The rules in our own few words, for a player who needs reminding."""

from loveletter.rules import Effect, Game

RULES = {
    Effect.BONUS: "A token, if you are the only survivor who played or discarded a Spy",
    Effect.GUESS: "Name a rival and any card but Guard: if they hold it, they are out",
    Effect.LOOK: "See a rival's card",
    Effect.COMPARE: "Compare your other card with a rival's: the lower is out",
    Effect.PROTECT: "Nobody can target you until your next turn",
    Effect.REDRAW: "Any player, you included, discards their card and draws another",
    Effect.EXCHANGE: "Draw two, keep one of your three, and put the others under the deck",
    Effect.TRADE: "Trade cards with a rival",
    Effect.FORCED: "Must be played if your other card is the King or a Prince",
    Effect.LOSE: "Playing or discarding her puts you out",
}


def summary(game: Game) -> str:
    return (
        "You hold one card. On your turn, draw a second and play one of the two. Win the round by "
        "being the last one in, or by holding the highest card when the deck runs out. A round "
        f"won is a token, and {game.tokens_to_win} tokens win the match."
    )
