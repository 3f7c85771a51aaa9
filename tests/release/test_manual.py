"""The README and the pages of docs/ say what the product does."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from loveletter import Game, Solutions
from loveletter.cli.show.certificates import bounds, error_text
from loveletter.engines.store import BUNDLED

ROOT = Path(__file__).parents[2]
PAGES = {page: page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
SESSIONS = [
    session
    for text in PAGES.values()
    for session in re.findall(r"```console\n\$ loveletter (.*)\n((?s:.*?))```", text)
]


def pages(containing):
    return [pytest.param(page, id=page.name) for page in PAGES if containing in PAGES[page]]


@pytest.mark.parametrize("page", pages(containing=">>>"))
def test_the_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_a_command_prints_what_is_shown(cli, monkeypatch, command, shown):
    monkeypatch.chdir(ROOT)
    run = cli(*shlex.split(command))
    assert run.code == 0, run.err
    options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, run.out, options), run.out


@pytest.mark.parametrize("page", pages(containing="]("))
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[ROOT / "README.md"]))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_published_certificates_are_those_of_the_bundled_tables():
    entries, solution = Solutions(BUNDLED).catalogue().exact, PAGES[ROOT / "docs/solution.md"]
    for entry in entries:
        for text in (solution, PAGES[ROOT / "README.md"]):
            assert f"{error_text(entry.certificate, entry.exact, 3)} pp" in text
        assert "{} and {}".format(*bounds(entry.certificate)) in solution
    (entry,) = (each for each in entries if each.game == Game())
    for each in entry.set_ups:
        row = [", ".join(each.face_up), f"{each.probability:.2%}", *bounds(each.certificate)]
        assert f"| {' | '.join(row)} |" in solution
