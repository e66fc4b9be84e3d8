"""Writes the events of one ansible-playbook process to its events-N.jsonl."""

from __future__ import annotations

import itertools
import json
import os
import threading
import time
from typing import Any

COMPACT_JSON = json.JSONEncoder(separators=(',', ':'))


class Events:
    def __init__(self, folder: str) -> None:
        self.pid = os.getpid()
        self.lock = threading.RLock()
        self.is_broken = False
        for number in itertools.count(1):
            path = os.path.join(folder, f'events-{number}.jsonl')
            try:
                self.file = open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), 'wb', buffering=0)
                break
            except FileExistsError:
                continue

    @property
    def is_open(self) -> bool:
        """Whether events can be written. A forked worker has a copy of this object, and must not write."""
        return os.getpid() == self.pid and not self.is_broken

    def write(self, event: str, **facts: Any) -> None:
        """Writes an event, without the facts that are None. A failed write is the last, so the file has no holes."""
        if not self.is_open:
            return
        known = {name: value for name, value in facts.items() if value is not None}
        line = COMPACT_JSON.encode({'event': event, 'time': round(time.time(), 3), **known}) + '\n'
        with self.lock:
            try:
                self.is_broken = self.file.write(line.encode()) < len(line)
            except OSError:
                self.is_broken = True
