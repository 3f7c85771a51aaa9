"""Profiles themselves: listing, making, renaming, deleting, exporting and importing them."""

from loveletter.coach.profiles import archive, folders
from loveletter_server.coach.file_errors import keeping
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2 as pb

_UNREADABLE, _UNSAVED = "the profiles cannot be read", "the profile cannot be saved"


def profile_named(name: str) -> folders.Profile:
    with keeping(_UNREADABLE):
        return folders.find_profile(name)


def listed() -> pb.ListProfilesResponse:
    with keeping(_UNREADABLE):
        return pb.ListProfilesResponse(names=[each.name for each in folders.all_profiles()])


def create(request: pb.CreateProfileRequest) -> pb.CreateProfileResponse:
    with keeping(_UNSAVED):
        name = request.name
        profile = folders.create_profile(name) if name else folders.newcomers_profile()
    return pb.CreateProfileResponse(name=profile.name)


def rename(request: pb.RenameProfileRequest) -> pb.RenameProfileResponse:
    with keeping(_UNSAVED):
        profile = folders.rename_profile(request.profile, request.name)
    return pb.RenameProfileResponse(name=profile.name)


def delete(request: pb.DeleteProfileRequest) -> pb.DeleteProfileResponse:
    if not request.profile:
        raise invalid("profile", "name the profile to delete")
    with keeping("the profile cannot be deleted"):
        folders.delete_profile(request.profile)
    return pb.DeleteProfileResponse()


def export(request: pb.ExportProfileRequest) -> pb.ExportProfileResponse:
    profile = profile_named(request.profile)
    with keeping("the profile cannot be read"):
        content, left_out = archive.exported(profile, with_hidden_cards=False)
    return pb.ExportProfileResponse(archive=content, left_out=left_out)


def take_in(request: pb.ImportProfileRequest) -> pb.ImportProfileResponse:
    with keeping(_UNSAVED):
        return pb.ImportProfileResponse(name=archive.imported(request.archive, request.name).name)
