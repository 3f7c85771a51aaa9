"""The grammar of what follows a player's name: a verb, and what each verb takes."""

from dataclasses import replace

from loveletter._text import quoted
from loveletter.records import vocabulary as terms
from loveletter.records.card_lists import take_card
from loveletter.records.clauses import Clause, Reader, is_verb
from loveletter.records.errors import RecordError
from loveletter.records.phrase import ARROW
from loveletter.records.plays import read_play, take_played_card
from loveletter.records.spellings import card_spellings, cards_that, not_a_card, row_of
from loveletter.records.vocabulary import Verb
from loveletter.records.words import hint
from loveletter.rules import Card, Seat
from loveletter.rules.steps import Busts, Compare, PutOut
from loveletter.rules.wording import who

_PASSIVES = {"shown": Verb.SEES, "given": Verb.GETS}
MAIN_VERBS = ("holds", "draws", "plays", "shows", "gets", "discards", "is out", "returns", "wins")


def read_predicate(reader: Reader, seats: list[Seat]) -> None:
    phrase, seat = reader.phrase, seats[0]
    is_passive = False
    while (word := phrase.term(terms.AUXILIARIES)) and is_verb(phrase, word.count(" ") + 1):
        if phrase.word(1) in card_spellings(reader.edition):
            break  # `has princes`, where that is the start of Princess.
        is_passive |= phrase.take(terms.AUXILIARIES) in terms.BEING
    if not is_passive and (card := phrase.take_meaning(terms.CARD_VERBS)):
        return read_play(reader, seat, _in_this_edition(reader, card))
    if not (word := phrase.take(terms.VERBS)):
        return _without_a_verb(reader, seat)
    verb = _PASSIVES.get(word) if is_passive and word in _PASSIVES else terms.VERBS[word]
    if verb is Verb.IS_OUT and not is_passive and reader.is_object_next():
        verb = Verb.PUTS_OUT
    if verb in (Verb.GETS, Verb.WINS, Verb.EARNS) and _token(reader, verb, seats):
        return None
    match verb:
        case Verb.EARNS:
            raise RecordError(f"{quoted(word)} needs 'a token'")
        case Verb.PLAYS:
            read_play(reader, seat, take_played_card(reader, seat))
        case Verb.GUESSES:
            phrase.at -= 1
            read_play(reader, seat, cards_that(reader.edition, PutOut)[0])
        case Verb.DISCARDS:
            _discard(reader, seat, word)
        case Verb.DRAWS | Verb.RETURNS:
            _several_cards(reader, verb, seat, word)
        case Verb.SEES:
            _sight(reader, seat, word)
        case Verb.PUTS_OUT:
            phrase.take(["out"])
            reader.add(Verb.IS_OUT, reader.take_target(seat))
            phrase.take(["out"])
        case Verb.IS_OUT | Verb.LOSES | Verb.WINS | Verb.IS_PROTECTED:
            _result(reader, verb, seats, word)
        case Verb.SHOWS | Verb.GETS | Verb.GIVES:
            _card_between_two(reader, verb, seat, word)
        case Verb.KEEPS:
            reader.add(verb, seat, None if _is_the_hand(reader) else reader.take_one_card(word))
        case Verb.HOLDS | Verb.WAS_DEALT:
            reader.clauses.append(_one_card_or_two(reader, verb, seat, word))
    return None


def _token(reader: Reader, verb: Verb, seats: list[Seat]) -> bool:
    """`gets a token for the Spy`."""
    phrase = reader.phrase
    if not phrase.take(terms.TOKEN):
        return False
    is_for_a_card = not phrase.term(terms.ASIDES) and phrase.take(["for", "from"])
    card = reader.take_one_card("token") if is_for_a_card or phrase.take(["with"]) else None
    for seat in seats:
        reader.add(
            Verb.WINS_TOKEN if verb is Verb.WINS and not is_for_a_card else Verb.EARNS, seat, card
        )
    return True


def _in_this_edition(reader: Reader, card: Card) -> Card:
    if not (local := card_spellings(reader.edition).get(card.casefold())):
        raise not_a_card([card.casefold()], reader.edition)
    return local


def _is_the_hand(reader: Reader) -> bool:
    """Whether the verb has no card, as in `Bo keeps` or `Bo keeps his card`."""
    phrase = reader.phrase
    is_a_card = phrase.word() in card_spellings(reader.edition)
    return bool(not is_a_card and phrase.take(terms.HAND)) or not reader.is_more_said()


def _one_card_or_two(reader: Reader, verb: Verb, seat: Seat, word: str) -> Clause:
    listed = reader.take_cards(word)
    cards = listed.cards(1)
    if len(cards) > 2 or (len(cards) > 1 and verb not in (Verb.HOLDS, Verb.IS_OUT)):
        raise RecordError(f"{quoted(word)} needs just one card")
    return Clause(verb, seat, cards[0]) if len(cards) == 1 else Clause(verb, seat, cards=listed)


def _without_a_verb(reader: Reader, seat: Seat) -> None:
    """`Ann: Guard on Bo, Priest`, `I baron Bo` or `Ann → Bo: Baron`."""
    phrase = reader.phrase
    is_verb_like = phrase.words[phrase.at - 1] in ("i", "you") and not phrase.marks()
    target = reader.players.take(seat) if phrase.take([ARROW]) else None
    if not (card := take_card(phrase, reader.edition)):
        raise _no_verb(reader, seat)
    place = len(reader.clauses)
    read_play(reader, seat, card, target)
    if reader.clauses[place] == Clause(Verb.PLAYS, seat, card) and not is_verb_like:
        reader.clauses[place] = Clause(Verb.UNSAID, seat, card)


def _discard(reader: Reader, seat: Seat, word: str) -> None:
    place = len(reader.clauses)
    has_just_drawn = place and reader.clauses[-1].cards
    if not has_just_drawn and _is_the_hand(reader):
        reader.add(Verb.DISCARDS, seat)
        return
    read_play(reader, seat, take_played_card(reader, seat, f"{quoted(word)} needs a card"))
    played = reader.clauses[place]
    if played == Clause(Verb.PLAYS, seat, played.card):
        reader.clauses[place] = replace(played, verb=Verb.DISCARDS)


def _several_cards(reader: Reader, verb: Verb, seat: Seat, word: str) -> None:
    phrase = reader.phrase
    if verb is Verb.DRAWS and (phrase.take(terms.UNSEEN_CARD) or not reader.is_more_said()):
        reader.clauses.append(Clause(verb, seat, cards=reader.card_list() or None))
    else:
        reader.clauses.append(Clause(verb, seat, cards=reader.take_cards(word)))


def _sight(reader: Reader, seat: Seat, word: str) -> None:
    """`I see King`, `I see that Bo has a King` or `I see Bo's King and Cy's Guard`."""
    owner = reader.take_holder(seat)
    if owner is None:
        owner = reader.players.take_owner(seat)
    reader.add(Verb.SEES, seat, reader.take_one_card(word), owner)
    phrase = reader.phrase
    start = phrase.at
    phrase.take(["and", "&"])
    width = reader.players.width()
    if width and phrase.word(width) == "'s" and not is_verb(phrase, width + 1):
        _sight(reader, seat, word)
    else:
        phrase.at = start


def _result(reader: Reader, verb: Verb, seats: list[Seat], word: str) -> None:
    phrase = reader.phrase
    is_bare = not phrase.skip(terms.PRIZES if verb is Verb.WINS else terms.ASIDES)
    if verb is Verb.WINS and phrase.take(["match"]):
        verb = Verb.WINS_MATCH
    is_with = bool(phrase.take(["with", "holding"]))
    clause = Clause(verb, seats[0])
    if is_with or (verb is Verb.IS_OUT and reader.is_more_said()):
        clause = _one_card_or_two(reader, verb, seats[0], word)
    elif verb is Verb.WINS and reader.is_more_said():
        raise RecordError(f"{quoted(phrase.word())} cannot follow {quoted(word)}")
    played = [c.card for c in reader.clauses if c.verb is Verb.PLAYS and c.card]
    is_compared = any(reader.action(card).has(Compare) for card in played)
    if verb is Verb.WINS and is_compared and is_bare and " " not in word:
        clause = replace(clause, verb=Verb.WINS_COMPARISON)
    reader.clauses += [replace(clause, seat=seat) for seat in seats]


def _card_between_two(reader: Reader, verb: Verb, seat: Seat, word: str) -> None:
    """`Bo shows me King`, `I give Baron to Bo` or `I get Bo's Prince`."""
    phrase, players = reader.phrase, reader.players
    other = players.take_owner(seat) if verb is Verb.GETS else None
    if other is None and reader.is_object_next():
        other = players.take(seat)
    if verb is Verb.SHOWS and other is None and _is_a_whole_hand(reader):
        reader.clauses.append(_one_card_or_two(reader, Verb.IS_OUT, seat, word))
        return
    card = reader.take_one_card(word)
    if other is None and not phrase.term(terms.ASIDES) and phrase.take(["to", "from"]):
        other = reader.take_target(seat)
    reader.add(verb, seat, card, other)


def _is_a_whole_hand(reader: Reader) -> bool:
    """Whether two cards come next, and one is of those that put their holder out at the draw."""
    start = reader.phrase.at
    cards = reader.card_list().readings[0]
    reader.phrase.at = start
    return len(cards) == 2 and any(
        isinstance(row_of(reader.edition, c).trait, Busts) for c in cards
    )


def _no_verb(reader: Reader, seat: Seat) -> RecordError:
    words = reader.phrase.rest
    choices = f": after a name comes one of {', '.join(MAIN_VERBS)}"
    if not words:
        return RecordError(f"say what {who(reader.cast.names[seat], 'does')}{choices}")
    if words[0] in terms.CARD_VERBS:
        return RecordError("start with who plays the card, like 'Ann plays Baron on Bo'")
    word = " ".join(words[:2]) if words[0] in terms.AUXILIARIES else words[0]
    if not hint(word, MAIN_VERBS) and ":" in reader.phrase.marks():
        return not_a_card(words, reader.edition)
    return RecordError(f"cannot read {quoted(word)}{hint(word, MAIN_VERBS) or choices}")
