"""`loveletter compile`."""

from loveletter.cli.output import console, printable, progress_bar


def command() -> None:
    """Compile the engines now, so that no later command or server has to wait for it."""
    from loveletter.cli.rehearsals import REHEARSALS
    from loveletter.kernels.cache import cache_root, insisting_on_saving

    with insisting_on_saving(), progress_bar("Compiling") as update:
        for done, (name, rehearse) in enumerate(REHEARSALS.items()):
            update(done, len(REHEARSALS), name)
            rehearse()
        update(1, 1, "")
    console().print(printable(f"The compiled code is in {cache_root()}"), soft_wrap=True)
