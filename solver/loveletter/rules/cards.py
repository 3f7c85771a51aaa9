"""The names of the cards."""

from enum import StrEnum


class Card(StrEnum):
    """A kind of card, equal to its name. Its value and its order depend on the edition."""

    SPY = "Spy"
    GUARD = "Guard"
    PRIEST = "Priest"
    BARON = "Baron"
    HANDMAID = "Handmaid"
    PRINCE = "Prince"
    CHANCELLOR = "Chancellor"
    KING = "King"
    COUNTESS = "Countess"
    PRINCESS = "Princess"

    ASSASSIN = "Assassin"
    JESTER = "Jester"
    CARDINAL = "Cardinal"
    BARONESS = "Baroness"
    SYCOPHANT = "Sycophant"
    COUNT = "Count"
    CONSTABLE = "Constable"
    DOWAGER_QUEEN = "Dowager Queen"
    BISHOP = "Bishop"

    RING = "Ring"
    SMAUG = "Smaug"
    BARD = "Bard"
    LEGOLAS = "Legolas"
    TAURIEL = "Tauriel"
    GANDALF = "Gandalf"
    KILI = "Kili"
    THORIN = "Thorin"
    BILBO = "Bilbo"
    ARKENSTONE = "Arkenstone"

    BATMAN = "Batman"
    CATWOMAN = "Catwoman"
    BANE = "Bane"
    ROBIN = "Robin"
    POISON_IVY = "Poison Ivy"
    TWO_FACE = "Two-Face"
    HARLEY_QUINN = "Harley Quinn"
    JOKER = "Joker"

    SOLDIER = "Soldier"
    CLOWN = "Clown"
    KNIGHT = "Knight"
    PRIESTESS = "Priestess"
    WIZARD = "Wizard"
    GENERAL = "General"
    MINISTER = "Minister"

    def __repr__(self) -> str:
        return f"Card.{self.name}"
