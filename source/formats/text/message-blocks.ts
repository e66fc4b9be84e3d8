import { detached } from '../../store/names.ts';
import { JSON_OPENING } from '../json-openings.ts';
import { namedBanner } from './banner.ts';
import { endsFreeText } from './body-blocks.ts';
import { parseWrapperLine } from './commands/wrapper-lines.ts';
import { classify } from './grammar.ts';
import type { Block, Keep, Line } from './line.ts';
import type { Banner } from './messages.ts';
import { findPrefixed } from './prefix-shape.ts';
import { isWholeRow } from './recap-row.ts';

// Finds where each kind of message ends, other than a result. `Block` in line.ts explains how these generators work.

const MOST_NAME_LINES = 40;
const MOST_ERROR_LINES = 200;
const MOST_TRACEBACK_LINES = 4000;
const MOST_COUNTER_CHARACTERS = 400;
const NARROWEST_WRAP = 78;

/** Takes the rest of a banner whose name contains line breaks. */
export function* nameLines(banner: Banner, rename: (name: string) => void): Block {
  let name = banner.name ?? '';
  for (let count = 0; count < MOST_NAME_LINES; count++) {
    const line = yield;
    if (classify(line.text)) return;
    const more = namedBanner(banner.title, `${name}\n${line.text}`);
    name = more.name ?? name;
    if (!more.isUnfinished) {
      rename(name);
      break;
    }
  }
  yield;
}

/**
 * Takes the rest of a warning. Up to 2.18 Ansible wraps a warning and does not mark the later lines. The only sign of
 * one is that its first word would not have fitted on the line above.
 */
export function* warningLines(first: Line, opening: string, amend: (whole: string) => void): Block {
  let text = detached(opening.trimStart());
  for (let previous = first.text; ;) {
    const line = yield;
    const wouldOverflow = previous.length + 1 + (line.text.split(' ', 1)[0] ?? '').length >= NARROWEST_WRAP;
    const isUnwrapped = previous.length > NARROWEST_WRAP + 2 && previous.endsWith('.');
    const isWrapped = wouldOverflow && !isUnwrapped && !line.text.startsWith('Origin: ');
    if (line.text === '' || !(isWrapped || line.place === 'later') || endsFreeText(line)) return;
    // V8 appends without copying, as long as nothing reads the whole text.
    text += text === '' ? detached(line.text.trimStart()) : detached(` ${line.text}`);
    amend(text);
    previous = line.text;
  }
}

/** Takes the rest of an error or of a module's traceback. Only the next message shows where it ends. */
export function* errorLines(first: Line, opening: string, amend: (whole: string, line: Line) => void): Block {
  let text = detached(opening);
  // A task can fail with another run's output as its message.
  let isInNestedRun = /: PLAY \[.*\] \*{3,}$/.test(first.text.slice(0, 1000));
  // A task's error can quote an exit status from make or systemd. Any other error ends at such a line.
  const isTasks = opening.startsWith('Task failed');
  const endsAtStatus = opening !== '' && !isTasks;
  for (let count = 0; count < MOST_ERROR_LINES || isInNestedRun; count++) {
    const line = yield;
    if (endsAtStatus && !isInNestedRun && parseWrapperLine(line.text)?.meaning === 'step ended') return;
    const message = classify(line.text);
    if (isInNestedRun) isInNestedRun = !(message?.kind === 'banner' && message.title === 'recap');
    else if (line.place !== 'later' && (message?.kind === 'json' ? startsCallbackJson(line) : endsError(line))) {
      if (!isTasks || !isQuotedByTask(line, text)) return;
    }
    text += detached(`\n${line.text}`);
    if (line.text !== '') amend(text, line);
  }
  yield;
}

/**
 * Whether a line that looks like a new message is only quoted in a task's error. That error repeats its message for
 * each cause in the chain, and the message can contain any program's errors. The versions of Ansible that print "Task
 * failed" never print `ERROR!` themselves.
 */
function isQuotedByTask({ text }: Line, errorSoFar: string): boolean {
  if (classify(text)) return text.startsWith('ERROR! ');
  const { prefix, message } = findPrefixed(text) ?? {};
  if (message?.kind === 'error' || message?.kind === 'warning') return true;
  return message?.kind === 'result' && errorSoFar.includes(text.slice(prefix?.length));
}

/**
 * The start of JSON from the json or jsonl callback or ansible-runner. This ends an error, and quoted JSON does not.
 */
const CALLBACK_JSON = new RegExp(String.raw`^(?:\{$|${JSON_OPENING})`);
const startsCallbackJson = ({ text }: Line) => CALLBACK_JSON.test(text);

/**
 * A frame in one of Ansible's programs or in its main loop, which shows that Ansible itself crashed. Modules and helper
 * scripts also log tracebacks, for errors that they caught.
 */
const ANSIBLE_FRAME =
  /^\s*File "(?:[^"]*\/)?(?:ansible(?:-playbook|-pull)?"|ansible\/(?:__main__|cli\/(?!scripts)|executor\/(?:playbook_executor|task_queue_manager|process)|plugins\/strategy))/;

const MAIN_FRAME = /^\s*File "(?:[^"]*\/)?(?:ansible(?:-playbook|-pull)?"|ansible\/(?:__main__|cli\/__init__))/;

/**
 * Whether a traceback is a crash of Ansible's. With `display_traceback`, a warning is followed by a stack or by an
 * exception that was caught, so under a warning the traceback must start in the main program.
 */
function isCrash(lines: readonly string[], isUnderWarning: boolean): boolean {
  if (lines.at(-1)?.startsWith('Message: ')) return false;
  return isUnderWarning ? MAIN_FRAME.test(lines[1] ?? '') : lines.some((line) => ANSIBLE_FRAME.test(line));
}

/** Takes a Python traceback that is not part of another message. `crashed` gets its text if Ansible itself crashed. */
export function* tracebackLines(
  first: Line,
  isUnderWarning: boolean,
  crashed: (text: string) => void,
  keep: Keep = () => {},
): Block {
  const lines = [first.text];
  try {
    for (let isLast = false; !isLast && lines.length < MOST_TRACEBACK_LINES;) {
      const line = yield;
      if (line.text === '') continue;
      if (endsFreeText(line)) return;
      keep(line);
      // The traceback ends at the first line that is neither a frame nor its source. A paste may not indent those.
      const isSource =
        /^\s*File "/.test(lines.at(-1) ?? '') && !/^[\w.]+(?:Error|Exception|Interrupt)\b/.test(line.text);
      isLast = !/^(?:\s|File "|[~^]+$)/.test(line.text) && !isSource;
      lines.push(line.text);
    }
  } finally {
    if (isCrash(lines, isUnderWarning)) crashed(lines.join('\n'));
  }
  yield;
}

/** Whether a line ends an error. An excerpt of source and the recap row of a nested run never do. */
function endsError(line: Line): boolean {
  return !/^ *\d+ |^ {4}/.test(line.text) && classify(line.text)?.kind !== 'recap-row' && endsFreeText(line);
}

/** Takes the rest of a diff. It counts each hunk's lines, since a file's content can look like a banner or a result. */
export function* diffLines(keep: Keep): Block {
  let before = 0;
  let after = 0;
  for (;;) {
    const line = yield;
    const mark = line.text[0] ?? ' ';
    const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line.text);
    if (hunk) [before, after] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    else if ((before > 0 || after > 0) && ' +-'.includes(mark)) {
      if (mark !== '+') before--;
      if (mark !== '-') after--;
    } else if (mark !== '\\' && !line.text.startsWith('+++ after')) return;
    keep(line);
  }
}

/**
 * Takes the rest of a recap row that a terminal wrapped, perhaps within a word. Calls `staysBroken` if the row is still
 * incomplete at the end.
 */
export function* recapRowLines(
  counters: string,
  amend: (counters: string, line: Line) => void,
  staysBroken: () => void,
): Block {
  let text = counters;
  try {
    while (text.length < MOST_COUNTER_CHARACTERS) {
      const line = yield;
      if (!/^[ a-z\d=]{1,120}$/.test(line.text) || !/=|^ *\d+$/.test(line.text)) return;
      amend((text += line.text), line);
    }
    yield;
  } finally {
    if (!isWholeRow(text)) staysBroken();
  }
}

/** Reads the words in cowsay's speech bubble, and then skips the cow. */
export function* cowsayLines(say: (words: string, line: Line) => boolean, keepOther: Keep): Block {
  const bubble: Line[] = [];
  let line = yield;
  for (; /^[</|\\] .* [>/|\\]$/.test(line.text); line = yield) bubble.push(line);
  const words = bubble.map(({ text }) => text.slice(2, -2).trimEnd()).join(' ');
  if (!bubble[0] || !say(words, bubble[0])) return bubble.forEach(keepOther);
  while (line.text !== '' && !classify(line.text)) line = yield;
}
