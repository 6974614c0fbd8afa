"""Whether workers may be forks of this process, which start at once because they have its libraries loaded."""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1
_allowed = False


def allow_forks() -> None:
    """Only for a process that is enose's own: a lock that another program's thread held would stay held in a fork."""
    global _allowed
    # The libraries of macOS do not survive a fork, and Windows has none.
    if sys.platform == "linux":
        _allowed = True
        os.register_at_fork(after_in_child=_end_with_parent)


def may_fork() -> bool:
    return _allowed


def _end_with_parent() -> None:
    """A fork holds both ends of its pipes, so it would never notice that its parent had been killed."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
