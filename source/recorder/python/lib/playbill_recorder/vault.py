"""Learns each text that Ansible decrypts, in this process and in its workers."""

from __future__ import annotations

import fcntl
import mmap
import os
import re
import struct
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Iterator

from ansible import context
from ansible.parsing import vault

from .internals import attempt, silenced

ROOM = 64 << 20
LENGTH = struct.Struct('q')
ENCRYPTED = re.compile(rb'\$ANSIBLE_VAULT;[^\n]*(?:\s+[0-9a-f]+(?=\s|$))+')


class Decrypted:
    """Collects the texts that Ansible decrypts.

    Workers decrypt after they are forked. Their texts come back through shared memory, so that none is written to a
    file.
    """

    def __init__(self) -> None:
        # The memory starts with the number of bytes in use, or -1 once a text has been lost. Each text follows its own
        # length.
        self.memory = mmap.mmap(-1, ROOM)
        self.lock = tempfile.TemporaryFile()
        self.taken = 0
        self.known: set[bytes] = set()
        decrypt = vault.VaultLib.decrypt_and_get_vault_id

        def decrypt_and_note(*args: Any, **options: Any) -> Any:
            answer = decrypt(*args, **options)
            try:
                self.add(bytes(answer[0]))
            except Exception:
                LENGTH.pack_into(self.memory, 0, -1)
            return answer

        vault.VaultLib.decrypt_and_get_vault_id = decrypt_and_note

    @contextmanager
    def locked(self) -> Iterator[int]:
        # The system releases this kind of lock if its worker is killed.
        fcntl.lockf(self.lock, fcntl.LOCK_EX)
        try:
            yield LENGTH.unpack_from(self.memory)[0]
        finally:
            fcntl.lockf(self.lock, fcntl.LOCK_UN)

    def add(self, text: bytes) -> None:
        if text in self.known:
            return
        self.known.add(text)
        with self.locked() as used:
            if used >= 0:
                entry = LENGTH.pack(len(text)) + text
                self.memory[LENGTH.size + used : LENGTH.size + used + len(entry)] = entry
                LENGTH.pack_into(self.memory, 0, used + len(entry))

    def take_new(self) -> list[bytes]:
        """The texts that were decrypted since the last call. Raises MemoryError if a text has been lost."""
        used = LENGTH.unpack_from(self.memory)[0]
        if used < 0:
            raise MemoryError
        texts = []
        while self.taken < used:
            start = self.taken + 2 * LENGTH.size
            (length,) = LENGTH.unpack_from(self.memory, start - LENGTH.size)
            texts.append(self.memory[start : start + length])
            self.taken += LENGTH.size + length
        self.known.update(texts)
        return texts


def decrypt_again(loader: Any) -> None:
    """Decrypts the vaults in the inventory and the extra variables, which Ansible read before the recorder started."""
    if not loader._vault.secrets:
        return
    extra = [word[1:] for word in context.CLIARGS['extra_vars'] if word.startswith('@')]
    for name in {*(attempt(lambda: loader._FILE_CACHE) or ()), *context.CLIARGS['inventory'], *extra}:
        for path in Path(name).rglob('*') if os.path.isdir(name) else [Path(os.path.expanduser(name))]:
            # A pipe must not be read twice.
            content = attempt(path.read_bytes) if os.path.isfile(path) else None
            for block in ENCRYPTED.findall(content or b''):
                # A block with another vault id fails here, but then Ansible cannot decrypt it either.
                with suppress(Exception), silenced(vault):
                    loader._vault.decrypt(b'\n'.join(line.strip() for line in block.splitlines()))
