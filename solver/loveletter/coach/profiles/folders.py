"""Profiles: each is a name, and a folder that holds its games and its drill progress.

The first profile's folder is the data folder itself, where these were kept before there were
profiles. The others have folders with made-up names, so that no person's name becomes a path.
"""

import contextlib
import itertools
import re
import secrets
import shutil
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from loveletter._files import remove
from loveletter.coach.play.saved import SavedMatches
from loveletter.coach.storage import checked, home, locked, reading_document, write_document
from loveletter.errors import LoveLetterError
from loveletter.rules.game import checked_name

MAX_PROFILES = 200
FIRST_NAME = "Player 1"
FINDINGS = ("reviews", "rivals")
"""The folders of what has been worked out from a profile's games."""

_KIND = "profiles"
_KEY = re.compile("[0-9a-f]{16}")


class NoProfileError(LoveLetterError):
    """No profile has that name."""


class FullError(LoveLetterError):
    """There is no room for another profile, or for another game in one."""


@dataclass(frozen=True)
class Profile:
    name: str
    key: str = ""
    """What its folder is called. The first profile has none."""
    is_unnamed: bool = False
    """Whether its name was made up for it."""

    @property
    def folder(self) -> Path:
        return home() / "profiles" / self.key if self.key else home()

    @property
    def games(self) -> SavedMatches:
        return SavedMatches(self.folder / "games")

    @property
    def drills_path(self) -> Path:
        return self.folder / "drills.json"


@dataclass
class _Register:
    profiles: list[Profile]
    """The first comes first."""
    is_first_taken: bool = False
    """Whether a newcomer has been given the first."""

    def find(self, name: str | None) -> Profile:
        for profile in self.profiles:
            if not name or _folded(profile.name) == _folded(name):
                return profile
        raise NoProfileError(f"there is no profile called {name!r:.60}")

    def free_name(self, name: str, owner: Profile | None = None) -> str:
        name = checked_name(name.strip())
        if any(_folded(each.name) == _folded(name) for each in self.profiles if each != owner):
            raise LoveLetterError(f"there is already a profile called {name}")
        return name

    def made_up_name(self) -> str:
        taken = {_folded(each.name) for each in self.profiles}
        names = (f"Player {number}" for number in itertools.count(1))
        return next(name for name in names if _folded(name) not in taken)

    def add(self, profile: Profile) -> Profile:
        if len(self.profiles) >= MAX_PROFILES:  # Visitors who kept nothing make way.
            idle = (p for p in self.profiles if p.is_unnamed and not p.folder.exists())
            if not (oldest := next(idle, None)):
                raise FullError(f"there can be at most {MAX_PROFILES} profiles: delete one")
            self.profiles.remove(oldest)
        self.profiles.append(profile)
        return profile


def all_profiles() -> list[Profile]:
    return _read().profiles


def find_profile(name: str | None = None) -> Profile:
    """In any letter case. Without a name, the first."""
    return _read().find(name)


def create_profile(name: str) -> Profile:
    with creating_profile(name) as profile:
        return profile


@contextlib.contextmanager
def creating_profile(name: str) -> Iterator[Profile]:
    """A profile to fill, which nobody else sees unless the block ends well."""
    profile = Profile(_read().free_name(name), secrets.token_hex(8))
    try:
        yield profile
        with _changing() as register:
            register.free_name(name)
            register.add(profile)
    except BaseException:
        shutil.rmtree(profile.folder, ignore_errors=True)
        raise


def newcomers_profile() -> Profile:
    """For someone who gives no name: the first profile once, and after that a new one each time."""
    with _changing() as register:
        if register.is_first_taken:
            return register.add(Profile(register.made_up_name(), secrets.token_hex(8), True))
        register.is_first_taken = True
        return register.profiles[0]


def rename_profile(name: str, new_name: str) -> Profile:
    with _changing() as register:
        old = register.find(name)
        new = replace(old, name=register.free_name(new_name, old), is_unnamed=False)
        register.profiles[register.profiles.index(old)] = new
        return new


def delete_profile(name: str) -> None:
    """With all that it owns. The first profile is emptied, and starts afresh."""
    with _changing() as register:
        profile = register.find(name)
        register.profiles.remove(profile)
        if profile.key:
            shutil.rmtree(profile.folder, ignore_errors=True)
            return
        for game in profile.games.record_names():
            profile.games.delete(game)
        remove(profile.drills_path)
        for part in FINDINGS:
            shutil.rmtree(profile.folder / part, ignore_errors=True)
        register.profiles.insert(0, Profile(register.made_up_name()))
        register.is_first_taken = False


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


def _path() -> Path:
    return home() / "profiles.json"


def _read() -> _Register:
    if not _path().exists():
        return _Register([Profile(FIRST_NAME)])
    with reading_document(_path(), _KIND) as fields:
        profiles = [
            Profile(checked_name(checked(str, p["name"])), p["key"], checked(bool, p["is_unnamed"]))
            for p in fields["profiles"]
        ]
        if profiles[0].key != "" or not all(_KEY.fullmatch(each.key) for each in profiles[1:]):
            raise ValueError("a key names no folder of ours")
        return _Register(profiles, checked(bool, fields["is_first_taken"]))


@contextlib.contextmanager
def _changing() -> Iterator[_Register]:
    with locked(_path()):
        register = _read()
        yield register
        profiles = [*map(vars, register.profiles)]
        write_document(_path(), _KIND, vars(register) | {"profiles": profiles})
