"""What a recording stores about a task and its failure. A task's arguments are never stored."""

from __future__ import annotations

from typing import Any, Iterator

from .internals import attempt

INCLUDES = ('include', 'include_tasks', 'include_role')


def is_action(task: Any, *names: str) -> bool:
    return task.action.rpartition('.')[2] in names


def is_handler(task: Any) -> bool:
    return hasattr(task, 'listen')


def clears_errors(task: Any) -> bool:
    return is_action(task, 'meta') and task.args.get('_raw_params') == 'clear_host_errors'


def parents_of(task: Any) -> list[dict[str, str]]:
    """The includes, imports and blocks around a task, the outermost first."""
    parents: list[dict[str, str]] = []
    child = task
    while child._parent is not None:
        parent = child._parent
        if hasattr(parent, 'action'):
            kind = parent.action.rpartition('.')[2]
        else:
            sections = (name for name in ('rescue', 'always') if holds(getattr(parent, name), child))
            # Ansible also wraps any sequence of tasks in a nameless block, which is left out.
            kind = next(sections, 'block' if parent.name or parent.rescue or parent.always else '')
        described = {'kind': kind, 'name': parent.name or '', 'path': attempt(parent.get_path) or ''}
        if kind and described not in parents:
            parents.insert(0, described)
        child = parent
    return parents


def holds(section: list[Any], task: Any) -> bool:
    return any(each._uuid == task._uuid for each in section)


def positions_in(iterator: Any) -> dict[str, int]:
    """Each task's number in its play, by the task's id. Empty if an include makes the number of tasks unknown."""
    # The first block gathers facts, and is there even when that is off.
    tasks = list(tasks_in(iterator._blocks[1:]))
    if any(is_action(task, *INCLUDES) for task in tasks):
        return {}
    ids = dict.fromkeys(task._uuid for task in tasks if not task.implicit)
    return {each: number for number, each in enumerate(ids, 1)}


def tasks_in(blocks: list[Any], with_rescue: bool = False) -> Iterator[Any]:
    for each in blocks:
        if hasattr(each, 'block'):
            yield from tasks_in(each.block + (each.rescue if with_rescue else []) + each.always, with_rescue)
        else:
            yield each


def error_of(result: Any) -> str:
    """A failure's full message. From Ansible 2.19, the reason may be only in the chain of the result's exception."""
    event = result.exception.event
    message: str = event.msg
    reasons = [each.msg for each in getattr(event, 'events', None) or ()]
    while event.chain and event.chain.follow:
        event = event.chain.event
        if event.msg not in message:
            message = f'{message.rstrip(". ")}: {event.msg}'
    return '\n'.join([message, *reasons])
