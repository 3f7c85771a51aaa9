"""The words for editions and house rules. Those that cannot be played are refused by name."""

from loveletter.records.errors import RecordError
from loveletter.records.phrase import Phrase
from loveletter.records.words import hint, quoted
from loveletter.rules import CLASSIC, EDITIONS, SECOND, Edition, Game

_RENAMINGS = ("loot letter", "munchkin", "munchkin loot letter", "letters to santa")
EDITION_NAMES: dict[str, Edition | None] = {
    **EDITIONS,
    **dict.fromkeys(("2012", "first", "1st", *_RENAMINGS), CLASSIC),
    **dict.fromkeys(("second", "2nd"), SECOND),
    **dict.fromkeys(("premium", "hobbit", "batman", "kanai", "kanai factory", "archer")),
    **dict.fromkeys(("lovecraft", "bridgerton", "jabba", "adventure time", "princess princess")),
}
"""`None` for an edition with rules of its own, which are not supported."""
EDITION_WORDS = frozenset({"edition", "ed", "version", "rules", "deck", "printing", "variant"})

_AROUND_A_NAME = EDITION_WORDS | {"the", "love letter", "-", "–", "—"}


def edition_named(text: str) -> Edition:
    name = name_of_edition(text)
    if edition := EDITION_NAMES.get(name):
        return edition
    choices = f": the editions are {' and '.join(EDITIONS)}"
    if name in EDITION_NAMES:
        raise RecordError(f"the {name.title()} edition is not supported{choices}")
    raise RecordError(f"there is no edition {quoted(text)}{hint(name, EDITIONS) or choices}")


def name_of_edition(text: str) -> str:
    """`2019`, of `Love Letter (2019 edition)`."""
    phrase, words = Phrase(text), []
    while phrase:
        if not phrase.take(_AROUND_A_NAME):
            words.append(phrase.word())
            phrase.at += 1
    return " ".join(words)


def check_rule(key: str, game: Game, text: str) -> None:
    """A `goal:` or `ties:` line can only repeat the edition's own rule."""
    ties = "discards" if game.edition.discards_break_ties else "all"
    usual = str(game.tokens_to_win) if key == "goal" else ties
    if [word for word in Phrase(text).words if word != "tokens"] != [usual]:
        raise RecordError(
            f"house rules are not supported: this game is played with '{key}: {usual}'"
        )
