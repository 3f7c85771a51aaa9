"""What the cards are called in each edition, and in other printings and languages."""

from loveletter.rules import Card, Edition

# Printings that only rename come first. Then, as far as a name is known: German, French, Spanish,
# Italian, Dutch, Polish, Portuguese, Japanese and Chinese. Not all of these are official. A title
# is here in both genders, unless that would be another card, as a Priestess or a Baroness is.
_SAME_CARD = {
    Card.SPY: "Espionne, Espía, Spia, Espiã",
    Card.GUARD: "Soldier, Potted Plant, Wächterin, Wächter, Garde, Gardienne, Guardia, "
    "Poortwachter, Strażniczka, Strażnik, Guarda, 兵士, 衛兵, 守衛",
    Card.PRIEST: "Clown, Maul Rat, Priester, Prêtre, Sacerdote, Prete, Kapłan, Padre, 道化, 神父",
    Card.BARON: "Knight, Duck of Doom, Barón, Barone, Barão, 騎士, 男爵",
    Card.HANDMAID: "Handmaiden, Hand maid, Hand-maid, Maid, Priestess, Wishing Ring, Zofe, "
    "Servante, Doncella, Ancella, Serva, Kamermeisje, Pokojówka, Aia, 僧侶, 侍女",
    Card.PRINCE: "Wizard, Net Troll, Prinz, Príncipe, Prins, Książę, 魔術師, 王子",
    Card.CHANCELLOR: "Kanzler, Kanzlerin, Chancelier, Chancelière, Canciller, Cancillera, "
    "Chanciller, Cancelliere, Cancelliera, Chanceler, Chancelera",
    Card.KING: "General, Dread Gazebo, König, Roi, Rey, Re, Koning, Król, Rei, 将軍, 國王",
    Card.COUNTESS: "Turbonium Dragon, Gräfin, Comtesse, Condesa, Contessa, Gravin, Hrabina, "
    "Condessa, 伯爵夫人, 女伯爵",
    Card.PRINCESS: "Loot, Prinzessin, Princesse, Princesa, Principessa, Prinses, Księżniczka, "
    "Królewna, 姫, 公主",
    Card.BARONESS: "Baronin, Baronne, Baronesa, Baronessa",
    Card.DOWAGER_QUEEN: "Dowager, Queen",
    Card.RING: "One Ring",
    Card.BARD: "Bard the Bowman",
    Card.LEGOLAS: "Legolas Greenleaf",
    Card.GANDALF: "Gandalf the Grey, Gandalf the Gray",
    Card.KILI: "Fili, Kili and Fili, Fili and Kili, Kili & Fili, Fili & Kili, Kili Fili, Fili Kili",
    Card.THORIN: "Thorin Oakenshield",
    Card.BILBO: "Bilbo Baggins",
    Card.POISON_IVY: "Ivy",
    Card.TWO_FACE: "Two Face, Twoface",
    Card.HARLEY_QUINN: "Harley",
    Card.MINISTER: "大臣",
}
OTHER_NAMES = {name: card for card, names in _SAME_CARD.items() for name in names.split(", ")}

PRIESTS_CALLED_SPY = ("Espion", "Espião", "密探")
"""The Priest in some translations of an edition that has no Spy."""

# A card that takes the place of a classic one also goes by that card's names. The Minister does not
# answer to Countess: a writer who calls it so may be playing by her rule.
_IN_PLACE_OF = {
    Card.GUARD: (Card.SMAUG, Card.BATMAN, Card.SOLDIER),
    Card.PRIEST: (Card.BARD, Card.CATWOMAN, Card.CLOWN),
    Card.BARON: (Card.LEGOLAS, Card.BANE, Card.KNIGHT),
    Card.HANDMAID: (Card.GANDALF, Card.ROBIN, Card.PRIESTESS),
    Card.PRINCE: (Card.KILI, Card.POISON_IVY, Card.WIZARD),
    Card.KING: (Card.THORIN, Card.TWO_FACE, Card.GENERAL),
    Card.COUNTESS: (Card.BILBO, Card.HARLEY_QUINN),
    Card.PRINCESS: (Card.ARKENSTONE, Card.JOKER),
}


def names_in(edition: Edition) -> dict[str, Card]:
    """Every whole name of an edition's cards."""
    own = {row.card: row.card for row in edition.table}
    local = {old: new for old, news in _IN_PLACE_OF.items() for new in news if new in own} | own
    others = dict(OTHER_NAMES)
    if Card.SPY not in own:
        others |= dict.fromkeys(PRIESTS_CALLED_SPY, Card.PRIEST)
    if Card.BARONESS in own:
        del others["Barone"]  # The Italian Baron is also the start of Baroness.
    names = {name: local[card] for name, card in others.items() if card in local}
    return names | {str(name): card for name, card in local.items()}
