"""A match against bots as the fields that resume it.

They name no hidden card, but the seed gives them all, so only their owner's backup may have them.
"""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.play.bot_match import MAX_ROUNDS, BotMatch
from loveletter.coach.storage import Count
from loveletter.policies.solutions import Solutions
from loveletter.rules import Card, Game, Match, Round


class SavedMatch(msgspec.Struct, kw_only=True, omit_defaults=True):
    edition: str
    deck: tuple[Count, ...]
    face_up_count: Count
    ties: str | None = None
    goal: Count | None = None
    face_up: tuple[Card, ...]
    names: tuple[str, ...]
    rivals: str
    tutor: Grade | None
    seed: Annotated[str, Meta(pattern="^[0-9a-f]{1,32}$")]
    moves: Annotated[list[list[Count]], Meta(max_length=MAX_ROUNDS + 1)]
    """By round, of which the last may be a play-off."""


def fields_of(match: BotMatch) -> dict[str, Any]:
    game, rounds = match._earlier.game, (*match._earlier.rounds, match._round)
    return {
        "edition": game.edition.name,
        "deck": game.deck,
        "face_up_count": game.face_up,
        **game.house_rules,
        "face_up": match.face_up,
        "names": match._earlier.names,
        "rivals": match.rivals,
        "tutor": match.tutor,
        "seed": f"{match._seed:x}",
        "moves": [*map(_move_numbers, rounds)],
    }


def _move_numbers(round: Round) -> list[int]:
    """Each move's place among the legal ones, so that a glance at the file gives nothing away."""
    replay = Round.undealt(round.game, names=round.names, starter=round.starter)
    cards, numbers = iter(round.deal_order), []
    for move in round.moves:
        while replay.awaits_card:
            replay = replay.deal(next(cards))
        numbers.append(replay.legal_moves.index(move))
        replay = replay.apply(move)
    return numbers


def match_from(fields: dict[str, Any], solutions: Solutions | None = None) -> BotMatch:
    it = msgspec.convert(fields, SavedMatch)
    game = Game(it.edition, len(it.names), it.deck, it.face_up_count, it.ties, it.goal)
    start, seed = Match.start(game, names=it.names), int(it.seed, 16)
    match = BotMatch._dealt(start, it.rivals, it.tutor, it.face_up, seed, solutions)
    for index, numbers in enumerate(it.moves):
        match = match._redealt() if index else match
        for number in numbers:
            match = match._with(match._round.legal_moves[number])
    if match._waits_for_a_bot:
        raise ValueError("a match is saved only when it waits for the person")
    return match
