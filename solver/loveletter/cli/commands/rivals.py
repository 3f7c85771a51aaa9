"""`loveletter rivals`."""

from loveletter.cli import options
from loveletter.cli.output import print_json, say_compiling, tell
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.insights import rival_json, rival_text


def command(
    profile: options.Profile = None, tables: options.Tables = None, as_json: options.Json = False
) -> None:
    """Show what the real games that you have followed tell of each rival."""
    from loveletter.coach.profiles.folders import find_profile
    from loveletter.coach.profiles.rivals import rivals_in, sightings_of
    from loveletter.engines.solutions import Solutions
    from loveletter.kernels.cache import announcing_compilation

    with announcing_compilation(say_compiling):
        sightings = sightings_of(find_profile(profile), Solutions(tables))
    for name, cause in sightings.faults.items():
        tell(f"note: {name}: left out: {cause}")
    rivals = rivals_in(sightings)
    if as_json:
        print_json([*map(rival_json, rivals)])
    elif rivals:
        say(*(line for rival in rivals for line in rival_text(rival)))
    else:
        say("No rival is known yet. Follow a real game with `loveletter advise`.")
