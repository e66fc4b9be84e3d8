"""Which hosts a play is for, and how far each has got in it."""

from __future__ import annotations

import copy
import functools
from typing import Any

from ansible.inventory import manager

from .internals import silenced
from .tasks import INCLUDES, is_action, tasks_in


def hosts_of(inventory: Any, pattern: Any, in_batch: bool = False) -> list[str]:
    """The hosts that match a pattern. They are looked up in a copy, because a look-up changes the inventory.

    The inventory remembers each pattern, and does not warn about it again. A look-up of `localhost` also creates the
    implicit localhost, which would then take the place of a 127.0.0.1 that a task adds.
    """
    own = copy.copy(inventory)
    own._inventory = copy.copy(inventory._inventory)
    own.clear_caches()
    with silenced(manager):
        return [host.name for host in own.get_hosts(pattern, ignore_restrictions=not in_batch)]


def name_of_play(play: Any) -> str:
    """A play's name, read from a copy. `get_name` would make an unnamed play keep its untemplated pattern as a name."""
    return str(copy.copy(play).get_name()).strip()


def planned_hosts(inventory: Any, play: Any, before: list[Any]) -> list[str] | None:
    """The hosts of a play that has not started, or None if they cannot be known yet.

    A templated pattern is not evaluated, because it may contain a lookup. A pattern that matches nothing may name a
    group that an earlier play will create.
    """
    if '{{' in str(play.hosts) or '{%' in str(play.hosts):
        return None
    whole = copy.copy(inventory)
    whole.subset(None)
    parts = (each.lstrip('!&') for each in manager.split_host_pattern(play.hosts))
    if not all(hosts_of(whole, part) for part in parts) and any(map(may_add_hosts, before)):
        return None
    return hosts_of(inventory, play.hosts)


@functools.cache
def may_add_hosts(play: Any) -> bool:
    roles = [each for role in play.roles for each in (role, *role.get_all_dependencies())]
    blocks = play.pre_tasks + play.tasks + play.post_tasks + [each for role in roles for each in role.get_task_blocks()]
    return any(is_action(task, 'add_host', 'group_by', *INCLUDES) for task in tasks_in(blocks, with_rescue=True))


def groups_of(inventory: Any) -> dict[str, list[str]]:
    return {name: [host.name for host in group.get_hosts()] for name, group in inventory.groups.items()}


def failed_hosts(queue: Any) -> list[str]:
    """What Ansible would put in its retry file now."""
    return sorted({*queue._failed_hosts, *queue._unreachable_hosts})


def has_tasks_left(iterator: Any, host: str) -> bool:
    return bool(iterator.get_state_for_host(host).run_state.name != 'COMPLETE')
