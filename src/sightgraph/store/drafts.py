"""Files are written aside and renamed into place, so that neither a kill nor a power cut leaves half of one."""

import glob
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

RESTORE = "restore"
"""The name of a restore's drafts, which hold a whole database."""


@contextmanager
def draft_folder(parent: Path, name: str) -> Iterator[Path]:
    """The private folder .NAME.*.tmp, for as long as the block runs. Those that killed processes left go first."""
    sweep(parent, name)
    while True:
        draft = parent / f".{name}.{uuid.uuid4().hex}.tmp"
        draft.mkdir(0o700)
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, draft, ignore_errors=True)
            # Until it is locked, another process may take it for abandoned.
            with suppress(FileNotFoundError, BlockingIOError):
                stack.enter_context(_locked(draft))
                draft.stat()
                held = stack.pop_all()
                break
    with held:
        yield draft


def sweep(parent: Path, name: str) -> None:
    """Delete the drafts of this name that no living process holds."""
    for other in parent.glob(f".{glob.escape(name)}.{'[0-9a-f]' * 32}.tmp"):
        with suppress(OSError), _locked(other) as abandoned:
            if abandoned:
                shutil.rmtree(other) if other.is_dir() else other.unlink()


def publish(draft: Path, path: Path) -> None:
    """On return the file is on disk, under its new name."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)


def make_folder(folder: Path) -> None:
    """With its parents, and on disk."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in missing:
        sync_folder(each.parent)


def sync_folder(folder: Path) -> None:
    """Put its list of names on disk, on the systems that can."""
    with suppress(OSError), _opened(folder) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _locked(path: Path) -> Iterator[bool]:
    """A lock that ends with the process. False where there are no locks; BlockingIOError if someone has it."""
    # Imported here, since it is slow to load and commands that only read take no lock.
    from filelock import lock_descriptor

    if sys.platform == "win32":  # Windows cannot open a folder.
        yield False
        return
    with _opened(path) as descriptor:
        try:
            is_held_elsewhere = not lock_descriptor(descriptor, blocking=False)
            is_locked = True
        except OSError:
            is_held_elsewhere = is_locked = False
        if is_held_elsewhere:
            raise BlockingIOError
        yield is_locked


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
