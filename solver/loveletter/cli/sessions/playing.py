"""A match against bots, on the terminal."""

import shlex

from rich.text import Text

from loveletter.cli.sessions.choosing import example_move, move_prompt, read_move
from loveletter.cli.sessions.dialogue import ask, dialogue, forgiving, say
from loveletter.cli.show.advice import advice_text
from loveletter.cli.show.board import board, result_text, rules_text, story
from loveletter.cli.show.layout import grade_text
from loveletter.cli.show.review import mistake_text, review_text
from loveletter.coach.advice.verdicts import THRESHOLDS_PP, Grade
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.play.story import ending_of
from loveletter.coach.profiles.games import SavedGames
from loveletter.coach.wording import counted, listed
from loveletter.errors import LoveLetterError
from loveletter.rules import Move

_HELP = """\
Type a card's name, first letters or number, then any target and guess, as in
`{}`. What is missing is asked for. You are `me`. Where a card
takes two targets, give both, and then any one that you look at.
  hint      the advised move, with its values and beliefs
  rules     what each card does
  review    your moves in this round, graded
  tutor     `tutor on`, `tutor off`, or the error to stop at: `tutor blunder`
  quit      the match is saved after every move"""

_TUTORS = {"on": Grade.MISTAKE, "off": None} | {str(grade): grade for grade in THRESHOLDS_PP}


class MatchPlayer:
    """A match that is already saved."""

    def __init__(self, match: BotMatch, games: SavedGames, name: str) -> None:
        self._match, self._games, self._name = match, games, name
        self._whose = f" --profile {shlex.quote(games.profile.name)}" if games.profile.id else ""
        self._lines_told = 0

    def run(self) -> None:
        game = self._match.view.game
        say(
            f"{game.edition.name.capitalize()} edition, against the {self._match.rivals} bot: "
            f"first to {game.goal} tokens. Type help for help."
        )
        with dialogue():
            while self._play_round():
                while not self._is_ready():
                    pass
                self._keep(self._match.next_round())
            self._sum_up()
        say("", f"The record is in {self._games.path(self._name)}")
        if not self._match.is_over:
            say(f"To go on: loveletter play {self._name}{self._whose}")

    def _play_round(self) -> bool:
        """Says whether another follows."""
        self._lines_told = 0
        if self._match.is_play_off and self._match.view == self._match.views[-1]:
            return False  # The bots have played it among themselves.
        title = "Play-off" if self._match.is_play_off else f"Round {len(self._match.views)}"
        say("", title, style="bold underline")
        while not self._tell_news():
            say("", *board(self._match.view))
            self._keep(self._match.play(self._chosen()))
            say()
        view = self._match.view
        if not self._match.is_play_off:
            say("", ending_of(view))
            say(result_text("Round", view.names, view.winners, self._match.tokens), style="bold")
        with forgiving():
            if (found := self._match.review()) and found.mistakes:
                errors = counted(len(found.mistakes), "error")
                say(f"You made {errors}" + (":" if len(found.mistakes) == 1 else ". The worst:"))
                say(*mistake_text(found.mistakes[0]))
        return not self._match.is_over

    def _tell_news(self) -> bool:
        """Says whether the round is over."""
        lines = story(self._match.view)
        if news := lines[self._lines_told :]:
            say(*news)
        self._lines_told = len(lines)
        return self._match.view.is_over

    def _chosen(self) -> Move:
        while True:
            view = self._match.view
            only = view.legal_moves[0] if len(view.legal_moves) == 1 else None
            line = ask(f"Enter to play {only.text(view.names)}: " if only else move_prompt(view))
            if only and not line:
                return only
            with forgiving():
                if line and not self._obeys(line) and self._stands(move := read_move(line, view)):
                    return move

    def _stands(self, move: Move) -> bool:
        """Whether the move is to be made, once the tutor has had its say."""
        if not (verdict := self._match.objection(move)):
            return True
        say(Text.assemble("Tutor: ", grade_text(verdict), "."))
        while True:
            answer = ask("Take it back (yes, no, why)? [yes] ").casefold()
            if "yes".startswith(answer) or "no".startswith(answer):
                return answer.startswith("n")
            if "why".startswith(answer):
                say(verdict.explanation.text)

    def _is_ready(self) -> bool:
        line = ask("Enter for the next round, or review: ")
        with forgiving():
            if line and not self._obeys(line):
                raise LoveLetterError("the round is over: press Enter, or type review or quit")
        return not line

    def _obeys(self, line: str) -> bool:
        """Says whether the line was a command."""
        match line.casefold().split():
            case ["help" | "?"]:
                say(_HELP.format(example_move(self._match.view)))
            case ["hint"]:
                say(*advice_text(self._match.view, self._match.hint()))
            case ["rules"]:
                say(rules_text(self._match.view.game))
            case ["review"]:
                found = self._match.review()
                say(*review_text(found, whole=True) if found else ["You have made no move."])
            case ["tutor", *words]:
                if " ".join(words) not in _TUTORS:
                    raise LoveLetterError(f"after tutor comes one of {', '.join(_TUTORS)}")
                self._keep(self._match.with_tutor(tutor := _TUTORS[words[0]]))
                say(f"The tutor stops you at any {tutor} or worse." if tutor else "No tutor.")
            case _:
                return False
        return True

    def _sum_up(self) -> None:
        winners = listed(self._match.views[0].names[seat] for seat in self._match.winners)
        prize = "Play-off and match" if self._match.is_play_off else "Match"
        say("", f"{prize} won by {winners}.", "", style="bold")
        with forgiving():
            if found := self._match.review(whole_match=True):
                say(*review_text(found))

    def _keep(self, match: BotMatch) -> None:
        self._games.save(self._name, match, after=self._match)
        self._match = match
