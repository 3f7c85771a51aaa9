"""Profiles: each is a folder that holds a name, a key, and one person's games and drills.

The first profile's folder is the data folder itself. The others have folders with made-up names, so
that no person's name becomes a path.
"""

import contextlib
import itertools
import re
import secrets
import time
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec

from loveletter._files import FileError
from loveletter.coach.drills import DrillProgress
from loveletter.coach.storage import (
    Change,
    NewerError,
    changing,
    document_of,
    home,
    reading_document,
    settle,
)
from loveletter.errors import LoveLetterError
from loveletter.rules.game import MAX_NAME_LENGTH, checked_name

MAX_PROFILES = 200
FINDINGS = ("reviews", "rivals")
"""The folders of what has been worked out from a profile's games."""

_KIND, _FILE, _DRILLS = "profile owner", "profile.json", "drill progress"
_ID = re.compile("[0-9a-f]{16}")
_KEY = re.compile(r"([0-9a-f]{16})?\.[0-9a-f]{32}")
_MADE_UP = re.compile(r"Player \d+")
_GUESTS = "0" * 16


class NoProfileError(LoveLetterError):
    """No profile has that name or key."""


class FullError(LoveLetterError):
    """There is no room for another profile, or for more in one."""


@dataclass(frozen=True)
class Profile:
    id: str
    """What its folder is called. The first profile has none."""
    name: str
    made_at: float = 0
    """It tells the first profile from one that was deleted before it."""
    secret: str = ""
    """There is none until a browser is given its key."""
    is_open: bool = False
    """Whether anyone who names it may have it, as in release 0.1. A key ends that."""

    @property
    def key(self) -> str:
        return self.secret and f"{self.id}.{self.secret}"

    @property
    def folder(self) -> Path:
        return home() / "profiles" / self.id if self.id else home()

    @property
    def drills_path(self) -> Path:
        return self.folder / "drills.json"

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing, not even a name that somebody chose."""
        holds = self.drills_path.exists() or any(self.folder.glob("games/[!.]*"))
        return bool(_MADE_UP.fullmatch(self.name)) and not holds

    def link(self, address: str) -> str:
        """It gives a browser the key, in a part that is never sent to a server or a proxy."""
        return f"{address.partition('#')[0]}#profile?key={self.key}"

    @contextlib.contextmanager
    def changing(self) -> Iterator[Change]:
        """A change to what it holds. Work that outlasts a deletion cannot bring anything back."""
        with _changing() as change:
            self._as_it_is()
            yield change

    def drills(self) -> DrillProgress:
        if not self.drills_path.exists():
            return DrillProgress()
        with reading_document(self.drills_path, _DRILLS) as fields:
            return DrillProgress.from_fields(fields)

    def change_drills(self, step: Callable[[DrillProgress], DrillProgress]) -> DrillProgress:
        with self.changing() as change:
            self.write_drills(change, progress := step(self.drills()))
        return progress

    def write_drills(self, change: Change, progress: DrillProgress) -> None:
        change.write(self.drills_path, document_of(_DRILLS, progress.fields()))

    def _as_it_is(self) -> "Profile":
        if not (now := _read(self.id)) or now.made_at != self.made_at:
            raise NoProfileError(f"the profile {self.name} has been deleted")
        return now

    def _written(self, change: Change) -> "Profile":
        fields = {name: value for name, value in asdict(self).items() if name != "id"}
        change.write(self.folder / _FILE, document_of(_KIND, fields))
        return self


def all_profiles() -> list[Profile]:
    """The first comes first, and the others from the oldest."""
    settle()
    return _all()


def find_profile(name: str | None = None) -> Profile:
    """In any letter case. Without a name, the first."""
    settle()
    if not (profile := _named(name, _all()) if name else _read("") or _all()[0]):
        raise NoProfileError(f"there is no profile called {name!r:.60}")
    return profile


def reachable_profile(wanted: str, is_local: bool) -> Profile:
    """For a server's caller, who gives a key, a name or nothing.

    A profile that has a key opens to nothing else. One that has none opens to its name, if it is
    open or if the server `is_local`: within reach of its own machine alone.
    """
    settle()
    if key := _KEY.fullmatch(wanted):
        if (profile := _read(key[1] or "")) and secrets.compare_digest(profile.key, wanted):
            return profile
        raise NoProfileError("no profile has that key: it has been deleted, or has a new key")
    profiles = _all()
    if (profile := _named(wanted, profiles) if wanted else profiles[0]) and opens_by_name(
        profile, is_local
    ):
        return profile
    if wanted:
        raise NoProfileError(f"there is no profile called {wanted!r:.60} that opens without a key")
    if guests := _read(_GUESTS):
        return guests
    with _changing() as change:
        guests = Profile(_GUESTS, _unique("Guests", _all()), time.time(), is_open=True)
        return _read(_GUESTS) or guests._written(change)


def opens_by_name(profile: Profile, is_local: bool) -> bool:
    return not profile.secret and (is_local or profile.is_open)


def create_profile(name: str, *, with_key: bool = False, may_be_first: bool = False) -> Profile:
    """Without a name one is made up, unless it `may_be_first` and nobody has the first."""
    with _changing() as change:
        first, *_ = profiles = _all()
        if may_be_first and not (name or first.secret or first.is_open):
            profile = replace(first, is_open=not with_key)
        else:
            profile = _new(_free(name, profiles) if name else _made_up(profiles), profiles, change)
        return (_with_new_key(profile) if with_key else profile)._written(change)


@contextlib.contextmanager
def filling_profile(
    name: str, *, is_chosen: bool, own: Profile | None, with_key: bool
) -> Iterator[tuple[Profile, Change]]:
    """A new profile, made together with the block's change.

    The caller's `own` is used instead if it is blank, and has a key or that name. A name that is
    taken gets a number, unless it `is_chosen`.
    """
    with _changing() as change:
        profiles, own = _all(), own and own._as_it_is()
        if own and not (own.is_blank and (own.secret or _named(name, [own]))):
            own = None
        others = [each for each in profiles if each != own]
        name = _free(name, others) if is_chosen else _unique(checked_name(name.strip()), others)
        profile = replace(own, name=name) if own else _new(name, profiles, change)
        profile = _with_new_key(profile) if with_key and not profile.secret else profile
        yield profile._written(change), change


def keyed(profile: Profile, *, anew: bool = False) -> Profile:
    """With a key, which it keeps if it has one, unless `anew`."""
    with _changing() as change:
        now = profile._as_it_is()
        if now.id == _GUESTS or now.secret != profile.secret:
            raise NoProfileError(f"{now.name} is shared, or somebody else's: it cannot be taken")
        return now if now.secret and not anew else _with_new_key(now)._written(change)


def rename_profile(profile: Profile, name: str) -> Profile:
    with _changing() as change:
        others = [each for each in _all() if each.id != profile.id]
        return replace(profile._as_it_is(), name=_free(name, others))._written(change)


def delete_profile(profile: Profile) -> None:
    """With all that it owns. The first profile is emptied, and starts afresh."""
    with profile.changing() as change:
        if profile.id:
            return change.remove(profile.folder)
        games = (f"games/*.{suffix}" for suffix in ("txt", "json", "steps", "partial"))
        for pattern in (*games, *FINDINGS, "drills.json", ".*.partial"):
            change.remove(*home().glob(pattern))
        Profile("", _made_up(_all()[1:]), time.time())._written(change)
    return None


def _new(name: str, profiles: list[Profile], change: Change) -> Profile:
    if len(profiles) >= MAX_PROFILES:
        if not (idle := next((each for each in profiles[1:] if each.is_blank), None)):
            raise FullError(f"there can be at most {MAX_PROFILES} profiles: delete one")
        change.remove(idle.folder)
    return Profile(secrets.token_hex(8), name, time.time())


def _with_new_key(profile: Profile) -> Profile:
    return replace(profile, secret=secrets.token_hex(16), is_open=False)


def _named(name: str, profiles: list[Profile]) -> Profile | None:
    def folded(text: str) -> str:
        return unicodedata.normalize("NFC", text.strip()).casefold()

    return next((each for each in profiles if folded(each.name) == folded(name)), None)


def _free(name: str, others: list[Profile]) -> str:
    if _named(name := checked_name(name.strip()), others):
        raise LoveLetterError(f"there is already a profile called {name}")
    return name


def _unique(name: str, others: list[Profile]) -> str:
    numbered = (f"{name[: MAX_NAME_LENGTH - 6]} ({n})" for n in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if not _named(each, others))


def _made_up(others: list[Profile]) -> str:
    return next(name for n in itertools.count(1) if not _named(name := f"Player {n}", others))


def _read(id: str) -> Profile | None:
    """A folder whose own file is lost or damaged is a profile still, without its name and key."""
    found = Profile(id, f"Found {id[:6]}" if id else "Player 1")
    try:
        with reading_document(found.folder / _FILE, _KIND) as fields:
            profile = msgspec.convert(fields | {"id": id}, Profile)
            return replace(profile, name=checked_name(profile.name))
    except NewerError:
        raise
    except FileError:
        return _listed().get(id) or (found if not id or found.folder.is_dir() else None)


def _all() -> list[Profile]:
    folders = (path.name for path in home().glob("profiles/*"))
    found = filter(None, map(_read, {"", *filter(_ID.fullmatch, folders), *_listed()}))
    return sorted(found, key=lambda each: (bool(each.id), each.made_at, each.id))


def _listed() -> dict[str, Profile]:
    """Release 0.1 kept the names in one list, `profiles.json`, and its browsers held a name."""
    with (
        contextlib.suppress(FileError),
        reading_document(home() / "profiles.json", "profiles") as f,
    ):
        return {
            id: Profile(id, checked_name(each["name"]), n, "", bool(id or f["is_first_taken"]))
            for n, each in enumerate(f["profiles"])
            if not (id := each["key"]) or _ID.fullmatch(id)
        }
    return {}


@contextlib.contextmanager
def _changing() -> Iterator[Change]:
    """The first change moves each name from that list to its folder."""
    if _listed():
        with changing() as change:
            for profile in _all():
                profile._written(change)
            change.remove(home() / "profiles.json")
    with changing() as change:
        yield change
