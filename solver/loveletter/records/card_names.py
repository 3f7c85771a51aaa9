"""What the cards are called in other printings and languages."""

from loveletter.rules import Card

# Printings that only rename come first. Then, as far as a name is known: German, French, Spanish,
# Italian, Dutch, Polish, Portuguese, Japanese and Chinese. Not all of these are official.
_SAME_CARD = {
    Card.SPY: "Espionne, Espía, Spia, Espiã",
    Card.GUARD: "Soldier, Potted Plant, Wächterin, Garde, Guardia, Poortwachter, Strażniczka, "
    "Strażnik, Guarda, 兵士, 衛兵, 守衛",
    Card.PRIEST: "Clown, Maul Rat, Priester, Prêtre, Sacerdote, Prete, Kapłan, Padre, 道化, 神父",
    Card.BARON: "Knight, Duck of Doom, Barón, Barone, Barão, 騎士, 男爵",
    Card.HANDMAID: "Handmaiden, Hand maid, Hand-maid, Maid, Priestess, Wishing Ring, Zofe, "
    "Servante, Doncella, Ancella, Serva, Kamermeisje, Pokojówka, Aia, 僧侶, 侍女",
    Card.PRINCE: "Wizard, Net Troll, Prinz, Príncipe, Prins, Książę, 魔術師, 王子",
    Card.CHANCELLOR: "Chancelier, Canciller, Chanciller, Cancelliere, Chanceler",
    Card.KING: "General, Dread Gazebo, König, Roi, Rey, Re, Koning, Król, Rei, 将軍, 國王",
    Card.COUNTESS: "Turbonium Dragon, Gräfin, Comtesse, Condesa, Contessa, Gravin, Hrabina, "
    "Condessa, 伯爵夫人, 女伯爵",
    Card.PRINCESS: "Loot, Prinzessin, Princesse, Princesa, Principessa, Prinses, Księżniczka, "
    "Królewna, 姫, 公主",
}
OTHER_NAMES = {name: card for card, names in _SAME_CARD.items() for name in names.split(", ")}

PRIESTS_CALLED_SPY = ("Espion", "Espião", "密探")
"""The Priest in some translations of an edition that has no Spy."""

# Reading these as the nearest classic card would play the game by the wrong rules.
_OTHER_RULES = {
    "Premium": "Assassin, Jester, Cardinal, Baroness, Sycophant, Constable, Dowager Queen, "
    "Dowager, Queen, Bishop",
    "Hobbit": "Ring, One Ring, Smaug, Bard, Legolas, Tauriel, Gandalf, Kili, Fili, Thorin, Bilbo, "
    "Arkenstone",
    "Batman": "Batman, Catwoman, Bane, Robin, Poison Ivy, Two-Face, Harley Quinn, Joker",
    "Kanai": "Minister, 大臣",
}
UNSUPPORTED_CARDS = {
    name: edition for edition, names in _OTHER_RULES.items() for name in names.split(", ")
}
