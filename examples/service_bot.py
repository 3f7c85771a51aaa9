"""A bot that plays whole rounds through the service, against a rival who moves at random.

Start the server, and then: python examples/service_bot.py --rounds 20
"""

import argparse
import random

from loveletter.rules import Game, Round
from loveletter_server.client import Client

BOT = 0


def play(client: Client, round: Round, rng: random.Random) -> Round:
    while (seat := round.to_move) is not None:
        view = round.view(seat)  # The server is told only what this player knows.
        move = client.choose(view) if seat == BOT else rng.choice(view.legal_moves)
        round = round.apply(move)
    return round


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--address", default="127.0.0.1:50051")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--deck", help="a custom deck with none face up, such as 2,1,1,0,1,0,0,1")
    options = parser.parse_args()
    game = Game(deck=map(int, options.deck.split(",")), face_up=0) if options.deck else Game()
    rng, won = random.Random(), 0.0
    with Client(options.address) as client:
        for number in range(options.rounds):
            round = play(client, Round.shuffled(game, rng, starter=number % 2), rng)
            won += round.win_shares[BOT]
    print(f"The bot won {won:g} of {options.rounds} rounds.")


if __name__ == "__main__":
    main()
