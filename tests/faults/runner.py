"""Runs commands in forks of one warm process, so that a fault falls in their work and not in Python's start-up.

Each line of input is a request, and gets a line in reply. A command's `steps` are the moments at which it opens a
database, or makes, renames or deletes a file.
"""

import ctypes
import json
import os
import resource
import signal
import sys
import threading
import time
import traceback
from pathlib import Path

from sightgraph.cli.main import run

STEPS = {"sqlite3.connect", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "fcntl.flock"}


def die_after(seconds):
    time.sleep(seconds)
    os.kill(os.getpid(), signal.SIGKILL)


def give_up_privileges():
    """Root keeps its files, but may no longer write to those that are read-only."""
    version_3, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert os.geteuid() or ctypes.CDLL(None).capset(version_3, no_capabilities) == 0


def work(arguments, output, *, kill=(None, 0), file_bytes=None, unprivileged=False, start_at=0):
    """`kill` is a step, and the seconds to live after it."""
    for number, stream in enumerate(("out", "err"), 1):
        os.dup2(os.open(f"{output}.{stream}", os.O_WRONLY | os.O_APPEND), number)
    if file_bytes is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
    if unprivileged:
        give_up_privileges()
    time.sleep(max(0, start_at - time.monotonic()))
    steps = []

    def note_step(event, details):
        if event in STEPS:
            if len(steps) == kill[0]:
                threading.Thread(target=die_after, args=kill[1:]).start() if kill[1] else die_after(0)
            steps.append((f"{event} {details[0]}", time.monotonic()))

    sys.setswitchinterval(1e-4)
    sys.addaudithook(note_step)
    code = run(arguments)
    sys.stdout.flush()
    if kill[0] is None:
        Path(f"{output}.steps").write_text(json.dumps([*steps, ("end", time.monotonic())]))
    return code


def serve(replies):
    for line in sys.stdin:
        request = json.loads(line)
        if "warm_up" in request:
            reply = run(request["warm_up"])
            sys.stdout.flush()
        elif "wait" in request:
            reply = os.waitstatus_to_exitcode(os.waitpid(request["wait"], 0)[1])
        elif not (reply := os.fork()):
            try:
                os._exit(work(**request))
            except BaseException:
                traceback.print_exc()
                os._exit(99)
        replies.write(f"{reply}\n")
        replies.flush()


if __name__ == "__main__":
    import sightgraph.backup.job
    import sightgraph.web.server  # noqa: F401

    with os.fdopen(os.dup(1), "w") as pipe:
        os.dup2(2, 1)
        serve(pipe)
