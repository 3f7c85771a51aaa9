"""`loveletter play`."""

import contextlib
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from loveletter.cli import options
from loveletter.cli.output import say_compiling
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.insights import ladder_text
from loveletter.engines.analysis import Rivals
from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from loveletter.rules.wording import YOU

if TYPE_CHECKING:
    from loveletter.coach.profiles.games import SavedGames


def command(
    match: Annotated[
        str | None,
        typer.Argument(metavar="[MATCH]", help="A saved match to go on with, or a new one's name."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with your last unfinished match.")
    ] = False,
    against: Annotated[
        Literal["advisor", "table", "counting", "casual", "uniform"] | None,
        typer.Option(
            help="The bot, from strongest to weakest.",
            show_default="table in a certified game, or else advisor",
        ),
    ] = None,
    bots: Annotated[
        bool, typer.Option("--bots", help="List the bots with their win rates instead.")
    ] = False,
    tutor: Annotated[bool, typer.Option("--tutor", help="Be stopped before a mistake.")] = False,
    stop_at: Annotated[
        Literal["inaccuracy", "mistake", "blunder"] | None,
        typer.Option(help="Have a tutor that stops you at this error or a worse one."),
    ] = None,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Your name in the record.")
    ] = None,
    profile: options.Profile = None,
    rivals: Annotated[
        Rivals | None,
        typer.Option(help="Whom hints, the tutor and review assume.", show_default="the bot"),
    ] = None,
    search: options.Search = True,
    seed: options.Seed = None,
    edition: options.EditionName = "classic",
    players: options.Players = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    tables: options.Tables = None,
) -> None:
    """Play a match against the solver, with hints and a tutor."""
    game, set_up = options.read_game(edition, players, deck, face_up, ties, goal)

    from loveletter.cli.sessions.playing import MatchPlayer
    from loveletter.coach.advice.verdicts import Grade
    from loveletter.coach.play.bot_match import BotMatch
    from loveletter.coach.play.ladder import ladder
    from loveletter.coach.profiles.folders import find_profile
    from loveletter.coach.profiles.games import SavedGames
    from loveletter.engines.solutions import Solutions
    from loveletter.kernels.cache import announcing_compilation

    if bots:
        say(*ladder_text(ladder(game, Solutions(tables)), game.players))
        return
    games, solutions = SavedGames(find_profile(profile)), Solutions(tables)
    name = match or (_last_unfinished(games) if resume else games.new_name())
    games.path(name)  # It refuses a name that could not be saved.
    if is_begun := bool(games.find(name)):
        if against or player or set_up or seed is not None or game != Game():
            raise LoveLetterError(f"{name} has begun, so its game, players and seed are fixed")
        playing = games.load(name, solutions)
    else:
        with announcing_compilation(say_compiling):
            playing = BotMatch.start(
                game,
                name=YOU if player is None else player,
                rivals=against,
                face_up=set_up or (),
                seed=seed,
                solutions=solutions,
            )
    if tutor or stop_at:
        playing = playing.with_tutor(Grade(stop_at or Grade.MISTAKE))
    games.save(name, playing, after=playing if is_begun else None)
    MatchPlayer(playing.assuming(rivals, search), games, name).run()


def _last_unfinished(games: "SavedGames") -> str:
    for name in (game.name for game in games.all() if game.is_match):
        with contextlib.suppress(LoveLetterError):
            if not games.load(name).is_over:
                return name
    raise LoveLetterError(f"there is no unfinished match in {games.folder}")
