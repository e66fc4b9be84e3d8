"""Which notified handlers a host is still waiting for."""

from __future__ import annotations

from typing import Any

from ansible.release import __version__

from .tasks import is_action

WAKES_ONE_LISTENER_PER_NAME = tuple(map(int, __version__.split('.')[:2])) >= (2, 16)

# The linear strategy runs any other meta task for its first host alone.
META_FOR_EACH_HOST = ('noop', 'reset_connection', 'end_host', 'end_role', 'role_complete', 'flush_handlers')


class Handlers:
    """Reads the pending notifications of a play's handlers.

    Up to Ansible 2.14, each handler lists its notified hosts. In later versions, each host lists its notifications
    until they are flushed.
    """

    def __init__(self, iterator: Any) -> None:
        self.iterator = iterator
        # Pairs of a handler's id and a host. After a `run_once` handler has run, 2.14 still lists its other hosts.
        self.served: set[tuple[str, str]] = set()

    def all(self) -> list[Any]:
        return self.in_blocks(self.iterator._play.handlers)

    @staticmethod
    def in_blocks(blocks: list[Any]) -> list[Any]:
        return [each for block in blocks for each in block.block if hasattr(each, 'notified_hosts')]

    def notified_by(self, topics: Any) -> list[Any]:
        """The handlers that these notifications reach.

        Ansible searches from the last block of handlers to the first, and takes the first handler with a given name.
        """
        handlers, notified = self.in_blocks(self.iterator._play.handlers[::-1]), []
        for topic in topics:
            named = [each for each in handlers if topic in (each.name, each.get_name(), each.get_name(False))]
            listeners = [each for each in reversed(handlers) if topic in topics_in(each.listen)]
            if WAKES_ONE_LISTENER_PER_NAME:
                listeners = list({each.name or id(each): each for each in listeners}.values())
            notified += named[:1] + listeners
        return notified

    def note_run(self, task: Any) -> None:
        if runs_once(task) and str(self.iterator._play.strategy).endswith(('linear', 'debug')):
            for handler in self.all():
                if handler._uuid == task._uuid:
                    self.served.update((handler._uuid, host.name) for host in handler.notified_hosts)

    def note_change(self, task: Any, host: str) -> None:
        if self.served:
            self.served -= {(handler._uuid, host) for handler in self.notified_by(topics_in(task.notify))}

    def waiting_on(self, host: str) -> list[str]:
        listed = [each for each in self.all() if any(notified.name == host for notified in each.notified_hosts)]
        waiting = [each for each in listed if (each._uuid, host) not in self.served]
        waiting += self.notified_by(getattr(self.iterator.get_state_for_host(host), 'handler_notifications', ()))
        return list(dict.fromkeys(each.get_name() for each in waiting))


def topics_in(value: Any) -> list[str]:
    """The value of `notify` or `listen` as a list. Both keywords also accept a single string."""
    return [value] if isinstance(value, str) else list(value or ())


def runs_once(task: Any) -> bool:
    if is_action(task, 'meta'):
        return task.args.get('_raw_params') not in META_FOR_EACH_HOST
    return task.run_once is True or is_action(task, 'pause', 'add_host')
