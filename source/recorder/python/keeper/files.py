"""The keeper's part of a recording: the console's text, how the command ended, and the compression."""

import gzip
import json
import os
import select
import shutil
import time
from contextlib import suppress
from typing import Optional

# end.json is filled with this many spaces at the start, so that it can still be written when the disk is full.
END_BYTES = 256


def write_all(fd: int, data: bytes) -> Optional[OSError]:
    """Writes all the data. An error is returned and not raised, because the command must go on without its output."""
    while data:
        try:
            data = data[os.write(fd, data) :]
        except BlockingIOError:
            select.select([], [fd], [])
        except OSError as error:
            return error
    return None


def create(path: str) -> int:
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)


class Files:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.console = create(os.path.join(folder, 'console.log'))
        self.end = create(os.path.join(folder, 'end.json'))
        write_all(self.end, b' ' * END_BYTES)
        self.running = os.path.join(folder, 'running')
        self.is_closed = False
        # The error that stopped the console's text from being saved, if any.
        self.problem: Optional[str] = None
        self.has_closed_output = False

    def show_running(self) -> None:
        """Holds a named pipe open, so that playbill can tell a run that is still going from one that was killed."""
        with suppress(OSError):
            os.mkfifo(self.running, 0o600)
            os.open(self.running, os.O_RDONLY | os.O_NONBLOCK)

    def save(self, data: bytes) -> bool:
        """Appends to console.log. Returns False only for the first write that fails, after which nothing is saved."""
        if self.problem or self.is_closed:
            return True
        error = write_all(self.console, data)
        self.problem = error.strerror if error else None
        return error is None

    def close(self, status: int) -> None:
        self.is_closed = True
        closed_output = 'the program that read the output closed its pipe' if self.has_closed_output else None
        end = {'time': round(time.time(), 3), 'status': status, 'problem': self.problem or closed_output}
        if status < 0:
            end.update(status=128 - status, signal=-status)
        with suppress(OSError):
            os.pwrite(self.end, json.dumps(end).ljust(END_BYTES - 1).encode() + b'\n', 0)
        with suppress(OSError):
            os.unlink(self.running)

    def compress(self) -> None:
        with suppress(OSError):
            for name in os.listdir(self.folder):
                if name.endswith(('.log', '.jsonl')):
                    compress_file(os.path.join(self.folder, name))


def compress_file(path: str) -> None:
    """Replaces a file with a gzipped copy. The original is deleted only when the copy is complete."""
    unfinished = path + '.part'
    try:
        with open(path, 'rb') as source, open(create(unfinished), 'wb') as target:
            with gzip.GzipFile('', 'wb', 6, target) as packed:
                shutil.copyfileobj(source, packed)
            target.flush()
            os.fsync(target.fileno())
        os.rename(unfinished, path + '.gz')
        os.unlink(path)
    except OSError:
        os.unlink(unfinished)
