"""Who may open which profile, and the calls about profiles themselves."""

import contextlib
import threading
from collections.abc import Iterator

import segno
from grpc import StatusCode

from loveletter._files import FileError
from loveletter.coach.profiles import archive, folders
from loveletter.coach.profiles.games import DeletedError
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.runtime.logs import log
from loveletter_server.v1 import coach_pb2

_UNREADABLE, _UNSAVED = "the profile cannot be read", "the profile cannot be saved"
_MOST_UPLOADS, _LONGEST_UPLOAD_ID, _LONGEST_ADDRESS = 16, 64, 300


@contextlib.contextmanager
def keeping(failure: str) -> Iterator[None]:
    """A file's failure names a path on the server, so that goes to the log alone."""
    try:
        yield
    except folders.NoProfileError as error:
        raise ServiceError(StatusCode.NOT_FOUND, str(error), "profile") from None
    except DeletedError as error:
        raise ServiceError(StatusCode.NOT_FOUND, str(error), "id") from None
    except folders.FullError as error:
        raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, str(error)) from None
    except FileError as error:
        log.error(failure, extra={"cause": str(error)})
        message = f"{failure}: the server's log has the cause"
        raise ServiceError(StatusCode.FAILED_PRECONDITION, message) from None


class Profiles:
    """`is_local` says that only its own machine can reach the server."""

    def __init__(self, is_local: bool) -> None:
        self._is_local = is_local
        self._uploads: dict[str, bytearray] = {}  # The one that grew last comes last.
        self._lock = threading.Lock()

    def of(self, wanted: str) -> folders.Profile:
        """The only way from a request to a profile."""
        with keeping(_UNREADABLE):
            return folders.reachable_profile(wanted, self._is_local)

    def listed(self) -> coach_pb2.ListProfilesResponse:
        with keeping(_UNREADABLE):
            found = folders.all_profiles()
        names = (each.name for each in found if folders.opens_by_name(each, self._is_local))
        return coach_pb2.ListProfilesResponse(names=names)

    def create(self, request: coach_pb2.CreateProfileRequest) -> coach_pb2.CreateProfileResponse:
        with_key = request.with_key or not self._is_local
        with keeping(_UNSAVED):
            made = folders.create_profile(
                request.name, with_key=with_key, may_be_first=self._is_local
            )
        return coach_pb2.CreateProfileResponse(name=made.name, key=made.key)

    def open(self, request: coach_pb2.OpenProfileRequest) -> coach_pb2.OpenProfileResponse:
        if len(request.address) > _LONGEST_ADDRESS:
            raise invalid("address", f"it has at most {_LONGEST_ADDRESS} characters")
        profile = self._given(request.profile)
        if request.new_key or not profile.key:
            with keeping(_UNSAVED):
                profile = folders.keyed(profile, anew=request.new_key)
        response = coach_pb2.OpenProfileResponse(name=profile.name, key=profile.key)
        if request.address:
            response.link = profile.link(request.address)
            rows = segno.make_qr(response.link).matrix_iter()
            response.qr_rows.extend("".join(map(str, row)) for row in rows)
        return response

    def rename(self, request: coach_pb2.RenameProfileRequest) -> coach_pb2.RenameProfileResponse:
        with keeping(_UNSAVED):
            profile = folders.rename_profile(self.of(request.profile), request.name)
        return coach_pb2.RenameProfileResponse(name=profile.name)

    def delete(self, request: coach_pb2.DeleteProfileRequest) -> coach_pb2.DeleteProfileResponse:
        with keeping("the profile cannot be deleted"):
            folders.delete_profile(self._given(request.profile))
        return coach_pb2.DeleteProfileResponse()

    def export(self, request: coach_pb2.ExportProfileRequest) -> coach_pb2.ExportProfileResponse:
        with keeping(_UNREADABLE):
            content, left_out = archive.exported(self.of(request.profile))
        return coach_pb2.ExportProfileResponse(archive=content, left_out=left_out)

    def take_in(self, request: coach_pb2.ImportProfileRequest) -> coach_pb2.ImportProfileResponse:
        content = self._joined(request) if request.upload else request.archive
        if request.more:
            return coach_pb2.ImportProfileResponse()
        own = self.of(request.profile) if request.profile else None
        with_key = bool(own and own.key) or not self._is_local
        with keeping(_UNSAVED):
            if not (own or with_key or (first := folders.find_profile()).key):
                own = first
            made = archive.imported(content, request.name, own=own, with_key=with_key)
        return coach_pb2.ImportProfileResponse(name=made.name, key=made.key)

    def _given(self, wanted: str) -> folders.Profile:
        if not wanted:
            raise invalid("profile", "give the profile's key or name")
        return self.of(wanted)

    def _joined(self, request: coach_pb2.ImportProfileRequest) -> bytes:
        """Parts wait in memory, which all uploads share, so that a kill leaves none behind."""
        with self._lock:
            id = request.upload[:_LONGEST_UPLOAD_ID]
            if request.offset > len(parts := self._uploads.pop(id, bytearray())):
                raise ServiceError(StatusCode.ABORTED, "earlier parts are lost: start again")
            parts[request.offset :] = request.archive
            archive.check_archive_size(len(parts))
            if not request.more:
                return bytes(parts)
            self._uploads[id] = parts
            while (
                len(self._uploads) > _MOST_UPLOADS
                or sum(map(len, self._uploads.values())) > archive.MAX_ARCHIVE_BYTES
            ):
                del self._uploads[next(iter(self._uploads))]
            return b""
