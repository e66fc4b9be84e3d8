"""Tells from a command's output, and from the mode of its terminal, whether it is waiting for an answer."""

import re
import time
from typing import List, Optional

# An unfinished line counts as a prompt only if no output follows it for this long.
QUIET_SECONDS = 0.1

# A question stays current for this long after its answer, because another question often follows.
SETTLE_SECONDS = 0.4

LONGEST_QUESTION = 300

CONTROL = re.compile(rb'\x1b\[[0-?]*[ -/]*[@-~]')
BANNER = re.compile(rb'(?:PLAY|TASK|HANDLER) (?:\[|RECAP)')
PLAY_BANNER = re.compile(rb'PLAY (?:\[|RECAP)')
TIMED_PAUSE = re.compile(rb'= continue early, [^\n]*\s*$')

# ssh's question about a host key needs its own pattern. Other hosts' results can follow it at once and finish its line,
# and several hosts can ask it together. An error message that only quotes the question has an escaped newline or an
# indent before it.
HOST_KEY_QUESTION = re.compile(rb'(?<!\\n)(?<!  )Are you sure you want to continue connecting \(yes/no[^)\n]*\)\?')


class Prompts:
    def __init__(self) -> None:
        self.tail = b'\n'
        self.written_at = self.asked_at = 0.0
        # Whether an unfinished line has been taken as a question. This holds until a line is typed or a banner appears.
        self.is_open = False
        self.host_key_questions: List[bytes] = []
        self.latest = ''
        # Whether anything has been asked since the last banner, in which case the same task may ask again.
        self.is_unsettled = False

    def see_output(self, data: bytes) -> None:
        self.tail = (self.tail + data)[-2000:]
        self.written_at = time.monotonic()
        if BANNER.search(data):
            self.is_open = self.is_unsettled = False
        # Only a new play clears these questions. Under the free strategy, other hosts start tasks while one still
        # waits.
        if PLAY_BANNER.search(data):
            self.host_key_questions = []
        self.host_key_questions += HOST_KEY_QUESTION.findall(data)

    def see_keys(self, keys: bytes) -> None:
        lines = len(re.findall(rb'\r\n?|\n', keys))
        if lines:
            self.is_open = False
            self.tail += b'\n'
            del self.host_key_questions[:lines]

    def question(self, has_usual_mode: bool) -> Optional[str]:
        """The question that the command is waiting at, or None.

        Password prompts and `pause` change the terminal's mode. Other prompts leave a line unfinished.
        """
        now, text = time.monotonic(), CONTROL.sub(b'', self.tail)
        is_quiet = now - self.written_at > QUIET_SECONDS
        if has_usual_mode and is_quiet and not text.rstrip(b'\r').endswith(b'\n'):
            self.is_open = True
        is_reading_keys = not has_usual_mode and is_quiet and not TIMED_PAUSE.search(text)
        if self.is_open or self.host_key_questions or is_reading_keys:
            self.asked_at, self.is_unsettled = now, True
            line = self.host_key_questions[0] if self.host_key_questions else text.rstrip().rpartition(b'\n')[2]
            self.latest = line.strip().decode(errors='replace')[:LONGEST_QUESTION]
        return self.latest if now - self.asked_at < SETTLE_SECONDS else None
