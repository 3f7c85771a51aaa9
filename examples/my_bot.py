"""A first bot: it keeps its higher card, and its Guard names the likeliest card."""

from loveletter import Card, Play, Position


class KeepTheHigher:
    def choose_at(self, position: Position, hand: tuple[Card, Card]):
        moves = position.legal_moves(hand)
        card = moves[0].card  # the lower card, unless the Countess is forced
        if card is Card.GUARD and not position.rival_protected:
            odds = position.odds(hand)
            guesses = [move for move in moves if move.card is Card.GUARD]
            return max(guesses, key=lambda move: odds.get(move.guess, 0))
        aimed = Play(card, Position.RIVAL)
        return aimed if aimed in moves else moves[0]


bot = KeepTheHigher()
