import { parseEcho } from './commands/echo.ts';
import { isSurelyWrapperLine } from './commands/wrapper-lines.ts';
import { dialectOf } from './dialects/dialects.ts';
import { isFence } from './pastes/fence.ts';
import { classify } from './grammar.ts';
import type { Block, Keep, Line } from './line.ts';
import type { Message } from './messages.ts';
import { DEBUG_SECTION, FLAT_FIELD, isMargin } from './parse-body.ts';
import { opensYaml } from './result-line.ts';
import { findPrefixed } from './prefix-shape.ts';

// Finds where a result's body ends, in each form that a callback can print it. parse-body.ts decodes the text later.

/** Takes the later lines of a body whose first line ends with `opening`. A command's raw output goes to `keepRaw`. */
export function* bodyLines(opening: string, keep: Keep, keepRaw: Keep): Block {
  if (opening === '{') {
    if (yield* indentedJson(keep)) yield* debugSections(keepRaw);
  } else if (opening === '{}') yield* debugSections(keepRaw);
  else if (opensYaml(opening)) yield* bodyBelow(keep);
  else if (opening.endsWith('>>')) yield* commandOutput(keepRaw);
  else yield* paragraph(keep);
}

export const isWhole = (opening: string): boolean =>
  opening.length > 2 && opening[0] === '{' && opening[opening.length - 1] === '}';

/**
 * The last line of a traceback. Its message may quote a line of Ansible's, but the exception's name must not then be
 * taken for a prefix.
 */
const EXCEPTION = /^(?:\w+\.)*(?:[A-Z]\w*Error|(?:[A-Z]\w*)?Exception|Ansible\w+): /;

/**
 * Whether this line ends any unstructured text above it. Ansible's next message does, and so do the lines that people
 * and CI systems put between runs.
 */
export function endsFreeText({ text }: Line): boolean {
  const message = classify(text);
  const prefixed = message || EXCEPTION.test(text) ? undefined : findPrefixed(text);
  // An error's own text often quotes a traceback.
  if ((message ?? prefixed?.message)?.kind === 'traceback') return false;
  return (
    isFence(text) || Boolean(message ?? prefixed ?? parseEcho(text) ?? dialectOf(text)) || isSurelyWrapperLine(text)
  );
}

/** Takes the lines of indented JSON after its opening bracket. Returns whether the closing bracket was found. */
export function* indentedJson(keep: Keep): Block<boolean> {
  let depth = 1;
  let isAfterBlank = false;
  while (depth > 0) {
    const line = yield;
    const { text } = line;
    if (text !== '' && !isMargin(text)) {
      const isJson = /^\s*(?:["}\]]|[{[](?![A-Z.]))/.test(text);
      if (!isJson && (isAfterBlank || endsFreeText(line))) return false;
      keep(line);
      // Ansible indents every line but the last. A paste may have lost the indentation, so brackets are counted.
      if (isJson && /^[}\]]/.test(text)) depth--;
      if (isJson && /^\S/.test(text) && /[{[]$/.test(text)) depth++;
    }
    isAfterBlank = text === '';
  }
  return true;
}

/**
 * Takes a body that starts on the line below its result. Ansible puts only indented YAML there, but a paste can lose
 * the indentation or break the line in front of JSON.
 */
function* bodyBelow(keep: Keep): Block {
  let line = yield;
  while (line.text === '' || isMargin(line.text)) line = yield;
  const first = line.text.trim();
  if (/^\{(?:$|")/.test(first)) {
    keep(line);
    if (first === '{' ? yield* indentedJson(keep) : isWhole(first)) yield;
    else if (first !== '{') yield* paragraph(keep);
  } else if (FLAT_FIELD.test(line.text) && !endsFreeText(line)) {
    keep(line);
    yield* paragraph(keep);
  } else {
    for (; line.text === '' || line.text.startsWith('  ') || isMargin(line.text); line = yield)
      if (line.text.startsWith('  ')) keep(line);
  }
}

/** Takes the rest of a line that was wrapped by a terminal or has line breaks of its own. */
function* paragraph(keep: Keep): Block {
  for (let line = yield; line.text !== '' && !endsFreeText(line); line = yield) keep(line);
}

/**
 * Whether an error mentions Ansible, playbooks, roles or the like. An `ERROR!` in a command's output is taken to be the
 * command's own unless it does.
 */
export const soundsLikeAnsible = (error: string): boolean =>
  /ansible|playbook|\b(?:play|tasks?|roles?|handler|module\/action|vault|yaml|inventory|hosts|host pattern|collection|undefined|action statements|valid attribute for|extra params|jinja2?)\b|\.ya?ml|Origin: |' was not found/i.test(
    error.slice(0, 10_000),
  );

function interrupts(message: Message | undefined): boolean {
  if (!message || ['json', 'cowsay', 'recap-row', 'traceback'].includes(message.kind)) return false;
  return message.kind !== 'error' || soundsLikeAnsible(message.text) || message.text.startsWith('User interrupted');
}

const endsRawOutput = (text: string) => isFence(text) || /^\S*[$#+] ansible/.test(text) || isSurelyWrapperLine(text);

function* commandOutput(keep: Keep): Block {
  for (;;) {
    const line = yield;
    if (line.text === '') continue;
    if (line.place !== 'later' && (endsRawOutput(line.text) || interrupts(classify(line.text)))) return;
    keep(line);
  }
}

/**
 * Takes the `STDOUT:`, `MSG:` and similar sections that the debug callback prints after the JSON. They are raw text, so
 * they can look like anything, even a whole run.
 */
function* debugSections(keep: Keep): Block {
  let line = yield;
  // A real banner has an empty line above it, but that cannot be required if a logger has dropped the empty lines.
  const keepsBlanks = line.text === '';
  while (line.text === '') line = yield;
  if (!DEBUG_SECTION.test(line.text)) return;

  let within: 'heading' | 'text' | 'run' = 'text';
  let previous = line;
  for (let isAfterBlank = true; ; isAfterBlank = line.text === '', previous = line, line = yield) {
    // A line that lost its prefix, for example to a carriage return, never reaches this block. A gap in the line
    // numbers after a heading therefore means that the section's text has already begun.
    if (within === 'heading' && line.ordinal > previous.ordinal + 1 && line.place === 'unknown') within = 'text';
    if (line.text === '') continue;
    const message = line.place === 'later' ? undefined : classify(line.text);
    const title = message?.kind === 'banner' ? message.title : undefined;
    if (within === 'run') within = title === 'recap' ? 'text' : 'run';
    else if (within === 'heading') within = title === 'play' ? 'run' : 'text';
    else if (DEBUG_SECTION.test(line.text)) within = 'heading';
    else if (message?.kind === 'cowsay' && isAfterBlank) return;
    else if (interrupts(message) && (!title || isAfterBlank || !keepsBlanks)) return;
    keep(line);
  }
}
