"""Play against bots: a match with hints and a tutor, or a side line from any decision."""

import hashlib
import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from loveletter.bots import built_in
from loveletter.bots.built_in import Advisor
from loveletter.bots.protocols import Policy, ask
from loveletter.coach.advice.advising import Advice, advise
from loveletter.coach.advice.verdicts import Grade, Verdict, judge
from loveletter.coach.review.reviewing import Review, review
from loveletter.coach.storage import Count
from loveletter.engines.analysis import checked_rivals, require_decision
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.errors import LoveLetterError
from loveletter.records import read_record, write_record
from loveletter.rules import Card, Game, Match, Move, Round, Seat, View, sample_rounds
from loveletter.rules.game import DEFAULT_NAMES, checked_card
from loveletter.rules.moves import without
from loveletter.rules.view import REMEMBERED
from loveletter.rules.wording import YOU

# --- A person's match against bots, with hints and a tutor.

RIVALS = ("advisor", "table", "counting", "casual", "uniform")
"""The bots, strongest first."""
_MODELS = {"table": "solver", "counting": "counting", "casual": "people", "uniform": "uniform"}
PERSON: Seat = 0
MAX_ROUNDS = 500
"""Only rounds that nobody wins can take a match so far."""


@dataclass(frozen=True)
class BotMatch:
    """It always waits for the person, who has seat 0: for a move, or for `next_round`.

    Its public members tell only what the person may know. Make one with `start`.
    """

    rivals: str
    tutor: Grade | None
    """The mildest error to which the tutor objects."""
    face_up: tuple[Card, ...]
    """The set-up of every round, if it is fixed."""
    _seed: int = field(repr=False)
    _earlier: Match = field(repr=False)
    _round: Round = field(repr=False)
    solutions: Solutions = field(repr=False, compare=False)
    _assumed: str | None = None
    _search: bool = True

    @staticmethod
    def start(
        game: Game,
        *,
        name: str = YOU,
        rivals: str | None = None,
        tutor: Grade | None = None,
        face_up: Sequence[Card] = (),
        seed: int | None = None,
        solutions: Solutions | None = None,
    ) -> "BotMatch":
        """Whoever knows the `seed` can work out every card, so leave it out of a real match.

        `rivals` is the bot: by default `table` where that has a certificate, or else `advisor`.
        """
        if rivals is None:
            is_certified = (solutions or default_solutions()).coverage(game).has_certificate
            rivals = "table" if is_certified else "advisor"
        if seed is not None and not 0 <= seed < 2**128:
            raise LoveLetterError("a seed is a whole number from 0, of at most 128 bits")
        seed = secrets.randbits(128) if seed is None else seed
        face_up = [checked_card(game, card) for card in face_up]
        match = Match.start(game, names=names_with(name, game))
        dealt = BotMatch._dealt(match, rivals, tutor, game.sorted(face_up), seed, solutions)
        write_record(dealt.view)  # It refuses a name that could not be saved.
        return dealt._after_the_bots()

    @property
    def view(self) -> View:
        """Of the round in play, or else of the last one that the person was in."""
        return self._view_of(PERSON) if self._is_seated else self.views[-1]

    @property
    def views(self) -> tuple[View, ...]:
        """Of every round so far. A play-off is a game of its own, and is not among them."""
        latest = () if self.is_play_off else (self._round,)
        return tuple(round.view(PERSON) for round in (*self._earlier.rounds, *latest))

    @property
    def is_play_off(self) -> bool:
        """Whether those who reached the goal together have been dealt their deciding round."""
        return self._earlier.is_over

    @property
    def record(self) -> str:
        """The match so far, as the person saw it."""
        return write_record(self.views)

    @property
    def tokens(self) -> tuple[int, ...]:
        """By seat, counting a round that has just ended."""
        return self._standing.tokens

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Of the match. There are none until any play-off has been played."""
        finalists = self._standing.winners
        if not self.is_play_off:
            is_undecided = len(finalists) > 1 and self._round.game.edition.has_play_off
            return () if is_undecided else finalists
        if not self._round.is_over:
            return ()
        return tuple(finalists[seat] for seat in self._round.winners) or finalists

    @property
    def is_over(self) -> bool:
        return bool(self.winners)

    @property
    def assumed(self) -> str | None:
        """Whom hints, the tutor and review assume: the bot itself, unless `assuming` says else.

        The advisor is none of the models, and gets the game's default, which is `None`.
        """
        return self._assumed or model_of(self.rivals)

    def assuming(self, rivals: str | None, search: bool | None = None) -> "BotMatch":
        """The match with these options for its advice. They are not saved with it."""
        model = None if rivals is None else checked_rivals(rivals)
        return replace(self, _assumed=model, _search=search is not False)

    def hint(self) -> Advice:
        """Asking again gives the same move."""
        return advise(self.view, seed=self._chance("hint").getrandbits(62), **self._options)

    def objection(self, move: Move) -> Verdict | None:
        """The tutor's verdict on a move that has yet to be made, if it would stop the person."""
        if self.tutor is None or self.view.legal_moves == (move,):
            return None
        verdict = judge(self.view, move, **self._options)
        is_bad = verdict.grade.is_as_bad_as(self.tutor)
        # A hint can be a move that the advice makes too seldom for it to count as best.
        return verdict if is_bad and move != self.hint().recommended.move else None

    def with_tutor(self, tutor: Grade | None) -> "BotMatch":
        return replace(self, tutor=_checked_tutor(tutor))

    def play(self, move: Move) -> "BotMatch":
        """The match after the person's move and the bots' replies, whatever the tutor thinks."""
        return self._with(move)._after_the_bots()

    def next_round(self) -> "BotMatch":
        if not self._round.is_over:
            raise LoveLetterError("the round is not over")
        if self.is_over:
            raise LoveLetterError("the match is over")
        if len(self._earlier.rounds) + 1 >= MAX_ROUNDS and not self._standing.is_over:
            raise LoveLetterError(f"a match has at most {MAX_ROUNDS} rounds: start another")
        return self._redealt()._after_the_bots()

    def review(self, *, whole_match: bool = False) -> Review | None:
        """Of the person's moves in this round, or in all. `None` if they have made none."""
        is_apart = self.is_play_off and self._is_seated and not whole_match
        views = (self.view,) if is_apart else self.views
        skipped = 0 if whole_match else len(views) - 1
        if not any(has_moved(view) for view in views[skipped:]):
            return None
        return review(read_record(write_record(views)), from_round=skipped + 1, **self._options)

    @staticmethod
    def _dealt(
        match: Match,
        rivals: str,
        tutor: Grade | None,
        face_up: tuple[Card, ...],
        seed: int,
        solutions: Solutions | None,
    ) -> "BotMatch":
        if rivals not in RIVALS:
            raise LoveLetterError(f"there is no bot {rivals!r:.40}: choose {', '.join(RIVALS)}")
        round, tutor = _deal(match, face_up, seed), _checked_tutor(tutor)
        return BotMatch(
            rivals, tutor, face_up, seed, match, round, solutions or default_solutions()
        )

    @property
    def _options(self) -> dict[str, Any]:
        return {"solutions": self.solutions, "rivals": self.assumed, "search": self._search}

    def _view_of(self, seat: Seat) -> View:
        rounds = () if self.is_play_off else self._earlier.rounds[-REMEMBERED:]
        return self._round.view(seat).after([round.view(seat) for round in rounds])

    @property
    def _is_seated(self) -> bool:
        """Whether the person is in the latest round. A play-off may be among bots alone."""
        return not self.is_play_off or PERSON in self._earlier.winners

    @property
    def _waits_for_a_bot(self) -> bool:
        return not self._round.is_over and (self._round.to_move != PERSON or not self._is_seated)

    @property
    def _standing(self) -> Match:
        is_counted = self._round.is_over and not self.is_play_off
        return self._earlier.after(self._round) if is_counted else self._earlier

    def _redealt(self) -> "BotMatch":
        match = self._earlier.after(self._round)
        return replace(self, _earlier=match, _round=_deal(match, self.face_up, self._seed))

    def _with(self, move: Move) -> "BotMatch":
        return replace(self, _round=self._round.apply(move))

    def _after_the_bots(self) -> "BotMatch":
        match, policy = self, self._policy()
        while match._waits_for_a_bot and (seat := match._round.to_move) is not None:
            mix = ask(policy, match._view_of(seat))
            match = match._with(*match._chance("bot").choices(list(mix), list(mix.values())))
        return match

    def _policy(self) -> Policy:
        if self.rivals in ("advisor", "table"):
            table = self.solutions.for_game(self._round.game)
            return table if self.rivals == "table" else Advisor(table)
        return built_in.BY_NAME[self.rivals]

    def _chance(self, purpose: str) -> random.Random:
        place = len(self._earlier.rounds), len(self._round.moves)
        return random.Random(f"{self._seed} {purpose} {place}")


def model_of(bot: str) -> str | None:
    """Whom advice assumes against a bot. The advisor is none of the models."""
    return _MODELS.get(bot)


def has_moved(view: View) -> bool:
    return any(seat == view.seat for turn in view.turns for seat, _ in turn.moves)


def names_with(name: str, game: Game) -> tuple[str, ...]:
    """The person's, and then the bots'."""
    others = [other for other in DEFAULT_NAMES if other.casefold() != name.casefold()]
    return name, *others[: game.players - 1]


def _checked_tutor(tutor: Grade | None) -> Grade | None:
    if tutor not in (None, Grade.INACCURACY, Grade.MISTAKE, Grade.BLUNDER):
        raise LoveLetterError("the tutor stops at an inaccuracy, a mistake or a blunder")
    return tutor and Grade(tutor)


def _deal(match: Match, face_up: tuple[Card, ...], seed: int) -> Round:
    """Shuffled by a hash, so that a saved seed deals the same cards in every version of Python."""

    def lot(label: object) -> bytes:
        return hashlib.sha256(f"{seed} {len(match.rounds)} {label}".encode()).digest()

    Round.shuffled(match.game, 0, face_up=face_up)  # It refuses a set-up that cannot be.
    rest = without(match.game.all_cards, *face_up)
    cards = [*face_up, *(rest[place] for place in sorted(range(len(rest)), key=lot))]
    if play_off := match.play_off(0):
        starter = min(range(len(play_off.names)), key=lambda seat: lot(f"starter {seat}"))
        return Round.stacked(play_off.game, cards, names=play_off.names, starter=starter)
    starter = min(match.starters, key=lambda seat: lot(f"starter {seat}"))
    return Round.stacked(match.game, cards, names=match.names, starter=starter, tokens=match.tokens)


# --- A match against bots as the fields that resume it.
# They name no hidden card, but the seed gives them all, so only their owner's backup may have them.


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


# --- What if? The rest of a round played from any decision, against the advisor, and never kept.


@dataclass(frozen=True)
class SideLine:
    """The hidden cards are dealt afresh, to fit all that the player knew at `start`."""

    start: View
    seed: int
    steps: tuple[int, ...]
    """Everyone's moves since, each as its place among the legal ones. They take a line up again."""
    _round: Round = field(repr=False)

    @staticmethod
    def open(start: View, seed: int, steps: Sequence[int] = ()) -> "SideLine":
        require_decision(start)
        line = SideLine(start, seed, (), next(sample_rounds(start, seed)))
        for step in steps:
            if step >= len(line._round.legal_moves):
                raise LoveLetterError("those steps are not of this side line")
            line = line._with(line._round.legal_moves[step])
        if line._round.to_move not in (start.seat, None):
            raise LoveLetterError("those steps stop in a rival's turn")
        return line

    @property
    def view(self) -> View:
        return self._round.view(self.start.seat).after(self.start.earlier)

    def play(self, move: Move, solutions: Solutions) -> "SideLine":
        """The line after the player's move and the advisor's replies in every other seat."""
        line, advisor = self._with(move), Advisor(solutions.for_game(self.start.game))
        while (seat := line._round.to_move) not in (self.start.seat, None):
            mix = ask(advisor, line._round.view(seat))
            chance = random.Random(f"{self.seed} {line.steps}")
            line = line._with(*chance.choices(list(mix), list(mix.values())))
        return line

    def _with(self, move: Move) -> "SideLine":
        round = self._round.apply(move)
        return replace(self, steps=(*self.steps, self._round.legal_moves.index(move)), _round=round)
