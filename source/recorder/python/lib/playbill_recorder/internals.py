"""Ways to reach what Ansible does not hand to a callback."""

from __future__ import annotations

import sys
from contextlib import contextmanager
from types import FrameType
from typing import Any, Callable, Iterator, TypeVar

Value = TypeVar('Value')


def attempt(read: Callable[[], Value]) -> Value | None:
    """Returns None if `read` raises. Any Ansible may drop a private attribute, and that must cost only one fact."""
    try:
        return read()
    except Exception:
        return None


def callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def held_by_caller(class_name: str, variable: str = 'self') -> Any:
    """The object of this class that a function further up the stack has in this variable, or None."""
    held = (frame.f_locals.get(variable) for frame in callers() if variable in frame.f_code.co_varnames)
    return next((each for each in held if type(each).__name__ == class_name), None)


def part_of(result: Any, name: str) -> Any:
    """A result's `host`, `task` or `result`. Before Ansible 2.19, these names start with an underscore."""
    return getattr(result, name if hasattr(type(result), name) else f'_{name}')


def uncensored_result() -> Any:
    """The result that the running callback is about, as it was before Ansible censored it for no_log."""
    (raw, *_) = next(frame for frame in callers() if frame.f_code.co_name == 'send_callback').f_locals['args']
    # The three cases are for Ansible 2.21 and later, for 2.19 and 2.20, and for older versions.
    if hasattr(raw, 'utr'):
        return raw.utr.as_result_dict()
    return raw._return_data if hasattr(raw, '_return_data') else raw._result


def is_debugger_redoing() -> bool:
    """Whether the task that is being started was sent back by `redo` in Ansible's debugger."""
    return held_by_caller('NextAction', 'next_action') is not None


class Silence:
    """Stands in for Ansible's display, so that what the recorder does prints nothing."""

    verbosity = 0

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **options: None


@contextmanager
def silenced(module: Any) -> Iterator[None]:
    display, module.display = module.display, Silence()
    try:
        yield
    finally:
        module.display = display
