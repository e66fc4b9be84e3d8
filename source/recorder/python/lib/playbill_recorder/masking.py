"""Turns any value into plain JSON, and masks the secrets in it that the console did not show."""

from __future__ import annotations

import base64
import importlib
import json
import math
import re
import shlex
from collections.abc import Mapping
from typing import Any, Callable, Iterator
from urllib.parse import quote

from .internals import attempt

MASK = '[secret]'

# A secret that is shorter than this is masked only as a whole word, since it occurs inside too many other words.
SHORTEST_PART = 4
# The least length at which one line of a secret, or a no_log value outside the OUTPUT fields, counts as a secret.
SHORTEST_LINE = 8
# A secret that is longer than this is not searched for in its quoted and encoded forms.
LONGEST_QUOTED = 20_000

# With more secrets than this, searching each result would slow the run, so only what was printed is kept.
MOST_SECRETS = 20_000

STRICT_JSON = json.JSONEncoder(allow_nan=False)
VAULT_TYPES = ('AnsibleVaultEncryptedUnicode', 'EncryptedString')
ASSIGNED = re.compile(r"""\w *= *(?:"([^"\n]*)"|'([^'\n]*)'|([^\s=]\S*))""")
TEMPLATE = re.compile(r'\{[{%].*?[%}]\}')
SWITCH = re.compile(r'yes|no|on|off|true|false|none|null|~', re.IGNORECASE)

# OUTPUT matches the fields in which a no_log task returns what it fetched. NOT_OUTPUT matches the fields that only
# describe the task or its file.
OUTPUT = re.compile(r'stdout|stderr|content|json|ansible_facts')
NOT_OUTPUT = re.compile(
    r'_ansible_.*|ansible_(?:loop.*|index_var|included_var_files)|discovered_interpreter_.*|std(?:out|err)_lines|'
    r'invocation|cmd|start|end|delta|diff|stat|dest|path|src|source|url|owner|group|mode|state|name|encoding|'
    r'skip(?:ped)?_reason|false_condition|warnings|deprecations|exception|item'
)


class Masker:
    def __init__(self, take_decrypted: Callable[[], list[bytes]] | None) -> None:
        """`take_decrypted` gives the texts that Ansible has decrypted since it was last called."""
        self.take_decrypted = take_decrypted
        # Each secret, with its form in JSON.
        self.secrets: dict[str, str] = {}
        self.has_met_secret = False
        # The secrets that have been printed so far. This is tracked only for a stdout callback that may print less than
        # the default one, and is otherwise None.
        self.printed: set[str] | None = None
        # From 2.22 Ansible masks the secrets that it knows as it prints, which is after the recorder has seen a text.
        self.mask_as_ansible = attempt(lambda: importlib.import_module('ansible.module_utils.secrets').mask_secrets)

    def give_up(self) -> None:
        """Notes that some secrets may be unknown. From then on, results keep only what Ansible printed."""
        self.take_decrypted = None

    def knows_every_secret(self) -> bool:
        try:
            for text in self.take_decrypted() if self.take_decrypted else ():
                self.learn_all(values_in(text))
        except Exception:
            self.give_up()
        return self.take_decrypted is not None

    def learn(self, secret: str) -> None:
        self.has_met_secret = True
        if not SWITCH.fullmatch(secret.strip()):
            self.secrets.update((form, json.dumps(form)[1:-1]) for form in forms_of(secret.strip()) if form)

    def learn_all(self, secrets: Iterator[str]) -> None:
        for secret in secrets:
            if len(self.secrets) > MOST_SECRETS:
                self.give_up()
                return
            self.learn(secret)

    def learn_output(self, result: Mapping[str, Any]) -> None:
        """Learns secrets from the uncensored result of a no_log task, since a later task may use its output openly."""
        self.has_met_secret = True
        # Skip gathered facts, which would make secrets of hundreds of everyday words.
        if not result.get('_ansible_verbose_override'):
            self.learn_all(output_in(result, SHORTEST_LINE))

    def see_printed(self, text: str) -> None:
        if self.printed is not None and self.knows_every_secret():
            self.printed.update(secret for secret, escaped in self.secrets.items() if secret in text or escaped in text)

    def as_name(self, value: Any) -> Any:
        """Prepares text that the console has shown: a message, or the name of a play, task, handler, tag or host."""
        return self.without(value, {})

    def as_printed(self, value: Any) -> Any:
        """Prepares the part of a result that the default callback prints.

        Under another stdout callback, this masks the secrets that the console has not shown.
        """
        printed = self.printed
        if printed is None:
            return self.as_name(value)
        self.knows_every_secret()
        return self.without(value, {secret: form for secret, form in self.secrets.items() if secret not in printed})

    def clean(self, value: Any) -> Any:
        """Prepares a value that the console does not show, by masking every known secret in it."""
        self.knows_every_secret()
        return self.without(value, self.secrets)

    def without(self, value: Any, secrets: dict[str, str]) -> Any:
        if value is None:
            return None
        # Most values are plain JSON already, and the encoder in C finds that out much faster than `plain` does.
        text = attempt(lambda: STRICT_JSON.encode(value))
        if text is None or '"module_args"' in text:
            value = plain(value)
            text = json.dumps(value)
        if self.mask_as_ansible:
            value = with_texts(value, self.mask_as_ansible)
        found = secrets and sorted((each for each, form in secrets.items() if form in text), key=len, reverse=True)
        return masked(value, re.compile('|'.join(map(pattern_of, found))), True) if found else value


def output_in(value: Any, shortest: int) -> Iterator[str]:
    """The secrets in a no_log result. Outside the OUTPUT fields, a short value is probably an ordinary word."""
    if isinstance(value, Mapping):
        if value.get('encoding') == 'base64':
            yield from values_in(attempt(lambda: base64.b64decode(value['content'])) or b'')
        # Within the output itself, a key such as `name` or `path` may hold a secret too.
        is_output = shortest == SHORTEST_PART
        for key, each in value.items():
            is_description = (
                str(key).startswith('discovered_interpreter_') if is_output else NOT_OUTPUT.fullmatch(str(key))
            )
            if not is_description:
                yield from output_in(each, SHORTEST_PART if OUTPUT.fullmatch(str(key)) else shortest)
    elif isinstance(value, (list, tuple)):
        for each in value:
            yield from output_in(each, shortest)
    elif isinstance(value, (str, int)) and not isinstance(value, bool):
        yield from (part for part in parts_of(str(value)) if len(part.strip()) >= shortest)


def values_in(decrypted: bytes) -> Iterator[str]:
    """The secrets in a decrypted vault, which may hold one value, a file of variables or any other file."""
    yield base64.b64encode(decrypted).decode()
    yield from parts_of(decrypted.decode(errors='replace'))


def parts_of(text: str) -> Iterator[str]:
    """The text, and each part of it that may be used alone: a value in YAML, JSON or `NAME=value` lines, or a line."""
    yield text
    # An archive or a key store has no lines, and to search for its pieces would slow the run.
    if '\0' in text:
        return
    values = attempt(lambda: values_in_yaml(text)) or []
    if not values:
        yield from (''.join(groups) for groups in ASSIGNED.findall(text))
    for value in values or [text]:
        yield value
        # Each line counts too, since output is often split into lines. Of a template, only the fixed parts count.
        parts = (part.strip() for line in value.splitlines() for part in TEMPLATE.split(line))
        yield from (part for part in parts if len(part) >= SHORTEST_LINE)


def values_in_yaml(text: str) -> list[str]:
    # The import is here because the unit tests may run without PyYAML. Ansible always has it.
    import yaml

    def scalars_in(node: Any, seen: set[int]) -> Iterator[str]:
        if isinstance(node, yaml.ScalarNode):
            yield node.value
        elif id(node) not in seen:
            seen.add(id(node))
            for child in node.value:
                yield from scalars_in(child[1] if isinstance(child, tuple) else child, seen)

    root = yaml.compose(text, getattr(yaml, 'CSafeLoader', yaml.SafeLoader))
    return list(scalars_in(root, set())) if isinstance(root, yaml.CollectionNode) else []


def forms_of(secret: str) -> set[str]:
    """The forms of a secret: plain, escaped for JSON, Python, a shell or a URL, and encoded in base64."""
    if not SHORTEST_PART <= len(secret) <= LONGEST_QUOTED:
        return {secret}
    data = secret.encode(errors='replace')
    quoted = [json.dumps(secret)[1:-1], repr(secret)[1:-1], shlex.quote(secret).strip("'")]
    return {secret, *quoted, quote(data), quote(data, safe=''), base64.b64encode(data).decode()}


def pattern_of(secret: str) -> str:
    return re.escape(secret) if len(secret) >= SHORTEST_PART else rf'(?<!\w){re.escape(secret)}(?!\w)'


def masked(value: Any, secrets: re.Pattern[str], is_top: bool = False) -> Any:
    """Masks secrets in a value. Top-level keys and small numbers such as `rc` are kept, to keep a result readable."""
    if isinstance(value, dict):
        return {(key if is_top else masked_key(key, secrets)): masked(each, secrets) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [masked(each, secrets) for each in value]
    if isinstance(value, str):
        return secrets.sub(MASK, value)
    is_number = isinstance(value, (int, float)) and abs(value) >= 100
    return MASK if is_number and secrets.fullmatch(str(value)) else value


def masked_key(key: Any, secrets: re.Pattern[str]) -> Any:
    """Masks secrets in a key, except plain words. Those occur by chance, as "postgres" does in `postgresql`."""
    return secrets.sub(lambda found: found[0] if found[0].isalpha() else MASK, key) if isinstance(key, str) else key


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: with_texts(each, change) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def plain(value: Any) -> Any:
    """Converts a value to plain JSON.

    Results can hold dates, bytes, sets and NaN, even as keys. A registered result also holds its task's arguments in
    `invocation`, which are dropped.
    """
    if type(value).__name__ in VAULT_TYPES:
        return MASK
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(each) for key, each in value.items() if not is_invocation(key, each)}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(each) for each in value]
    if isinstance(value, bytes):
        return value.decode(errors='replace')
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    return value.isoformat() if hasattr(value, 'isoformat') else str(value)


def is_invocation(key: Any, value: Any) -> bool:
    return key == 'invocation' and isinstance(value, Mapping) and 'module_args' in value
