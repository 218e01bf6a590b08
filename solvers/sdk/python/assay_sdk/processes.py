"""Runs a function with fresh state, or with a large stack."""

import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from typing import NoReturn

from assay_sdk import wire

# A thread's stack is reserved whole, which a small machine may refuse.
_MOST_STACK_MIB = 1024


def _describe(error: BaseException) -> str:
    """One line, for the server's message. The place is the last one in the plugin's own file."""
    frames = traceback.extract_tb(error.__traceback__)
    plugin = getattr(sys.modules["__main__"], "__file__", None)
    places = [f" (line {one.lineno}, in {one.name})" for one in frames if one.filename == plugin]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"


def _run_and_exit(work: Callable[[], object]) -> NoReturn:
    try:
        work()
    except BaseException as error:
        print(_describe(error), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


def in_child_process(make: Callable[[], bytes]) -> bytes:
    """Calls `make` in a copy of this process. If that ends first, this one ends in the same way."""
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:

        def send() -> None:
            with open(write_end, "wb") as pipe:
                pipe.write(wire.delimited(make()))

        _run_and_exit(send)
    os.close(write_end)
    with open(read_end, "rb") as pipe:
        try:
            result = wire.read_delimited(pipe)
        except EOFError:
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if code < 0:
                signal.raise_signal(-code)
            os._exit(abs(code))
    os.waitpid(child, 0)
    return result


def run_on_large_stack(mib: int, work: Callable[[], object]) -> None:
    """Ends the process when `work` returns. Only memory limits its recursion."""
    sys.setrecursionlimit(2**31 - 1)
    threading.stack_size(int(max(8, min(mib, _MOST_STACK_MIB))) << 20)
    # The other thread only waits, and so holds no lock that a child could need.
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
    thread = threading.Thread(target=_run_and_exit, args=[work])
    thread.start()
    thread.join()
