"""`loveletter progress`."""

from loveletter.cli import options
from loveletter.cli.output import print_json
from loveletter.cli.records import kept_reviews
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.insights import standing_json, standing_text


def command(
    profile: options.Profile = None, tables: options.Tables = None, as_json: options.Json = False
) -> None:
    """Show how well you play, over time and beside three bots, and your costliest leaks."""
    from loveletter.coach.profiles.folders import find_profile
    from loveletter.coach.profiles.progress import standing_of
    from loveletter.engines.solutions import Solutions

    standing = standing_of(kept_reviews(find_profile(profile), Solutions(tables)))
    if as_json:
        print_json(standing_json(standing))
    else:
        say(*standing_text(standing))
