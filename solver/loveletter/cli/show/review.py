"""A review as text and as JSON."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich.console import RenderableType
from rich.text import Text

from loveletter.cli.show.layout import grade_text, grid, with_error
from loveletter.coach.wording import assuming, counted, listed, losses_in, percent

if TYPE_CHECKING:
    from loveletter.coach.review.reviewing import PlayerReview, Review, ReviewedDecision

_MISTAKES_SHOWN = _LEAKS_SHOWN = 5


def review_json(review: "Review") -> dict[str, Any]:
    return {
        "decisions": [*map(_decision_json, review.decisions)],
        "mistakes": [*map(_decision_json, review.mistakes)],
        "players": [*map(_player_json, review.players)],
        "notes": review.notes,
    }


def review_text(review: "Review", *, whole: bool = False) -> Iterator[RenderableType]:
    """With `whole`, every error is explained and every decision listed."""
    mistakes = review.mistakes
    for decision in mistakes if whole else mistakes[:_MISTAKES_SHOWN]:
        yield from (*mistake_text(decision), "")
    if not mistakes:
        yield from ("No move was an error.", "")
    elif not whole and len(mistakes) > _MISTAKES_SHOWN:
        yield from (f"And {counted(len(mistakes) - _MISTAKES_SHOWN, 'smaller error')}.", "")
    if whole:
        yield from (_decisions(review), "")
    yield _players(review)
    if any(player.rounds for player in review.players):
        yield from ("", _splits(review))
    for player in review.players:
        if habits := [*_habits(player)]:
            yield Text(f"\nHabits of {player.name}", "bold")
            yield from habits
    sampled = " Values are sampled; ± is one standard error." if review.is_sampled else ""
    yield from ("", f"{losses_in(*review.ranked_by)} {assuming(*review.rivals)}{sampled}")


def mistake_text(decision: "ReviewedDecision") -> Iterator[RenderableType]:
    verdict = decision.verdict
    yield Text.assemble(grade_text(verdict), f" ({decision.place})")
    yield Text.assemble(
        f"{decision.player} held {listed(verdict.view.hand)}, and chose {verdict.played.text}. ",
        ("Better: " + verdict.recommended.text, "bold"),
    )
    yield verdict.explanation.text
    if verdict.advice.ranked_by == "match":
        yield Text(verdict.advice.ranking, "dim")


def _decisions(review: "Review") -> RenderableType:
    rows: list[tuple[str, ...]] = []
    is_valued = review.ranked_by != ("round",)
    for round in review.rounds:
        if len(review.rounds) > 1 and round.decisions:
            title = f"{round.source}, round" if round.source else "Round"
            rows.append((f"{title} {round.number}",))
        for decision in round.decisions:
            played, grade = decision.verdict.played, decision.verdict.grade
            loss = with_error(f"{played.loss_pp:.1f}", decision.verdict.loss_error_pp)
            move = f"{decision.line:3} {decision.player}: {played.text}"
            value = f"{played.value_pp:z.1f}", decision.verdict.advice.ranked_by
            rows.append((move, percent(played.win), *value * is_valued, loss, grade))
    headings = "Line and move", "Win", *("Value, pp", "By") * is_valued, "Loss, pp", "Grade"
    return grid(headings, rows, words="Grade")


def _players(review: "Review") -> RenderableType:
    rows = (
        (
            player.name,
            f"{player.decisions:,}",
            with_error(f"{player.mean_loss_pp:.2f}", player.standard_error_pp, 2),
            *(f"{count:,}" for grade, count in player.grades.items() if grade.is_error),
        )
        for player in review.players
    )
    return grid(
        ("Player", "Decisions", "Mean loss, pp", "Inaccuracies", "Mistakes", "Blunders"), rows
    )


def _splits(review: "Review") -> RenderableType:
    rows = (
        (player.name, f"{player.rounds:,}", *(f"{pp / 100:+z.2f}" for pp in player.split))
        for player in review.players
    )
    return grid(("Tokens above the mean", "Rounds", "Result", "= Skill", "+ Gifts", "+ Luck"), rows)


def _habits(player: "PlayerReview") -> Iterator[str]:
    yield from (f"- {leak.text}." for leak in player.leaks[:_LEAKS_SHOWN])
    if mixing := player.predictability:
        yield from (f"- Predictable. {lean.text}." for lean in mixing.habits)
        if not mixing.habits and mixing.likeliest.is_telling:
            yield f"- No habit stands out where the advice mixes. {mixing.likeliest.text}."


def _decision_json(decision: "ReviewedDecision") -> dict[str, Any]:
    verdict, error = decision.verdict, decision.verdict.played.standard_error_pp
    return {
        "record": decision.source,
        "round": decision.round,
        "line": decision.line,
        "player": decision.player,
        "hand": verdict.view.hand,
        "played": verdict.played.text,
        "recommended": verdict.recommended.text,
        "grade": verdict.grade,
        "loss_pp": verdict.loss_pp,
        **({} if error is None else {"standard_error_pp": error}),
        "doubt_pp": verdict.doubt_pp,
        "value_pp": verdict.played.value_pp,
        "ranked_by": verdict.advice.ranked_by,
        "effort": verdict.advice.effort,
        "win_before": verdict.win_before,
        "win": verdict.played.win,
        "explanation": verdict.explanation.text,
        "rivals": verdict.advice.rivals,
        "searched": verdict.advice.searched,
        "certified": verdict.advice.certified,
        "cut_short": verdict.advice.cut_short,
    }


def _player_json(player: "PlayerReview") -> dict[str, Any]:
    mixing = player.predictability
    return vars(player) | {
        "split": player.split._asdict(),
        "leaks": [leak._asdict() for leak in player.leaks],
        "predictability": mixing
        and {
            "likeliest": mixing.likeliest._asdict(),
            "habits": [lean._asdict() for lean in mixing.habits],
        },
    }
