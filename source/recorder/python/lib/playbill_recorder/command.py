"""What a recording stores about how ansible-playbook was started."""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible import context

from .masking import VAULT_TYPES

HIDDEN = '[hidden]'
KEY_BYTES = 32

SECRET_NAME = re.compile(r'(?:PASS(?:WORD|WD|PHRASE)?|TOKEN|SECRET|KEY)(?!_FILE|_CHECKING)(?:_|$)')

# Variables that shells, make and Python's launchers set in passing, and that do not change what Ansible does.
INCIDENTAL = re.compile(
    r'_|(?:OLD)?PWD|SHLVL|PATH|LC_CTYPE|GPG_TTY|M(?:AKE\w*|FLAGS)|(?:PYENV|VIRTUAL_ENV|PLAYBILL)\w*'
    # On a Mac, /usr/bin/make adds these for the compiler.
    r'|SDKROOT|CPATH|LIBRARY_PATH|MANPATH'
)


def added_variables(environment: Mapping[str, str], digests: list[str]) -> dict[str, str]:
    """The variables, apart from Ansible's own, that a script has set. `digests` are those of playbill's variables."""
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith('ANSIBLE_')
        and not INCIDENTAL.fullmatch(name)
        and hashlib.sha256(os.fsencode(f'{name}={value}')).hexdigest()[:8] not in digests
    }


def real_inventories() -> list[str]:
    """The inventories with symbolic links resolved, since a link may be switched from staging to production."""
    return [path if ',' in path else os.path.realpath(path) for path in context.CLIARGS['inventory']]


def deployment() -> list[Any]:
    """What `deploymentOf` in source/diagnosis/deployment.ts makes of this process's recording."""
    return [os.getcwd(), [os.path.abspath(path) for path in context.CLIARGS['args']], real_inventories()]


def is_secret_setting(name: str) -> bool:
    return bool(SECRET_NAME.search(name)) and '_ASK_' not in name


def option_values(options: Mapping[str, Any]) -> list[str]:
    """From the options that Ansible has parsed, the values that may be secrets. `-e @file` only names a file."""
    extra = [value for value in options['extra_vars'] if not value.startswith('@')]
    return [value for value in extra + [options[name] for name in options if name.endswith('_args')] if value]


def with_values_replaced(words: list[str], replacements: dict[str, str]) -> list[str]:
    """Replaces options' values. A value is a whole word, or the end of one as in `--extra-vars=a=1` and `-vea=1`."""

    def replaced(word: str) -> str:
        fitting = [value for value in replacements if word == value or (word[:1] == '-' and word.endswith(value))]
        value = max(fitting, key=len, default=None)
        return word if value is None else word[: -len(value)] + replacements[value]

    return [replaced(word) for word in words]


def digest_of(variables: list[Mapping[str, Any]], key_file: str) -> str:
    """A keyed digest of the variables. The key is never in a recording, so nobody can test guesses against it."""
    if not any(variables):
        return ''
    text = json.dumps(variables, sort_keys=True, default=without_decrypting)
    return hmac.new(key_in(Path(key_file)), text.encode(), 'sha256').hexdigest()[:32]


def without_decrypting(value: Any) -> str:
    return repr(value._ciphertext) if type(value).__name__ in VAULT_TYPES else str(value)


def key_in(path: Path) -> bytes:
    """Reads the digest's key, and creates it if there is none.

    If the key cannot be stored, each run gets its own. A run with extra variables is then never taken for a second try
    of another.
    """
    key = os.urandom(KEY_BYTES)
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), 'wb') as file:
            file.write(key)
    with suppress(OSError):
        kept = path.read_bytes()
        return kept if len(kept) == KEY_BYTES else key
    return key
