"""Writes to meter.txt the CPU time that Ansible spends in loading plugins and in callbacks, as a share of the rest.

Whole runs differ by more than the recorder costs, but this share does not. It is a connection plugin only so that it is
imported before the recorder is.
"""

import atexit
import os
import time
from pathlib import Path
from typing import Any

from ansible.executor.task_queue_manager import TaskQueueManager
from ansible.plugins.connection.local import Connection as Local
from ansible.plugins.loader import PluginLoader

seconds: list[float] = []


class Connection(Local):
    transport = 'meter'


def meter(owner: Any, name: str) -> None:
    method = getattr(owner, name)

    def metered(*args: Any, **options: Any) -> Any:
        start = time.thread_time()
        try:
            return method(*args, **options)
        finally:
            seconds.append(time.thread_time() - start)

    setattr(owner, name, metered)


@atexit.register
def write() -> None:
    Path('meter.txt').write_text(str(sum(seconds) / (sum(os.times()[:4]) - sum(seconds))))


meter(PluginLoader, '_load_module_source')
meter(TaskQueueManager, 'send_callback')
