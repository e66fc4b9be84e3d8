import { plural } from '../../util/words.ts';
import { findTraceback } from './traceback.ts';
import { endsOf, errorColumn, isChatter, Telling, tellingOf } from './wording.ts';

// A cause, cut to fit a row or a report.

/** A longer text is a program's output, whose errors come at its end. A shorter one is a message, whose point is first. */
const MOST_MESSAGE_LINES = 10;

const MOST_LEAD_LINES = 5;
const MOST_LINE_CHARACTERS = 500;

/** A warning about an inventory can quote these words too, but does not start with them. */
const YAML_ERROR = /^(?:ERROR! |\[ERROR\]: )?(?:Syntax Error while loading YAML|YAML parsing failed: )/;

/** The reason follows on a line of its own. */
const YAML_HEADING = /^(?:ERROR! )?Syntax Error while loading YAML\.\s*$/;

/** Ansible may first spend three lines on saying that the file is not JSON either. */
const NOT_JSON_EITHER = 'We were unable to read either as JSON nor YAML';
const YAML_OPENING_LINES = 4;

/** The parser's own reason in a YAML error, or -1. The file's lines and Ansible's guesses below it only sound like one. */
function indexOfYamlReason(lines: readonly string[]): number {
  const index = lines.slice(0, YAML_OPENING_LINES).findIndex((line) => YAML_ERROR.test(line));
  return YAML_HEADING.test(lines[index] ?? '') && /^\s/.test(lines[index + 1] ?? '') ? index + 1 : index;
}

function indexOfBest(lines: readonly string[]): number {
  const traceback = findTraceback(lines);
  if (traceback) return traceback.exception;
  const yamlReason = indexOfYamlReason(lines);
  if (yamlReason >= 0) return yamlReason;
  const scores = lines.map(tellingOf);
  const best = scores.reduce((most, score) => Math.max(most, score), Telling.nothing);
  const isOutput = lines.length > MOST_MESSAGE_LINES;
  const index = isOutput ? scores.lastIndexOf(best) : scores.indexOf(best);
  return lines[index] === lines[0] ? 0 : index;
}

/** Keeps the start of a long line, and its error where that comes later. */
function aroundError(line: string): string {
  if (line.length <= MOST_LINE_CHARACTERS) return line;
  const margin = MOST_LINE_CHARACTERS / 5;
  const start = errorColumn(line) - margin;
  if (start < 2 * margin) return `${line.slice(0, MOST_LINE_CHARACTERS)} [...]`;
  const end = start + MOST_LINE_CHARACTERS - margin;
  return `${line.slice(0, margin)} [...] ${line.slice(start, end)}${end < line.length ? ' [...]' : ''}`;
}

/** The one line that says most, for places with room for no more. */
export function headline(cause: string): string {
  const lines = endsOf(cause)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !isChatter(line));
  const index = indexOfBest(lines);
  const line = (lines[index] ?? cause).trim();
  const above = lines[index - 1] ?? '';
  if (YAML_HEADING.test(above)) return aroundError(`${above.trim()} ${line}`);
  return aroundError(line.endsWith(':') ? `${line} ${lines[index + 1]?.trim() ?? ''}`.trim() : line);
}

/** What to show ahead of a cause that is long or a traceback. Null where the cause itself is short enough. */
export function leadOf(cause: string): string | null {
  const lines = endsOf(cause).split(/\r?\n/);
  const isShort = lines.length <= MOST_LEAD_LINES && cause.length <= MOST_LINE_CHARACTERS;
  if (isShort && !findTraceback(lines)) return null;
  const [first = ''] = lines;
  const best = headline(cause);
  if (YAML_ERROR.test(best) && first.startsWith(NOT_JSON_EITHER)) return best;
  // A message keeps its place above the line that explains it.
  const isMessage = tellingOf(first) > Telling.nothing && !best.startsWith(first.trim().slice(0, 60));
  return isMessage ? `${aroundError(first)}\n${best}` : best;
}

/** About `most` lines: the first, and those around the error. A traceback leads with its exception. */
export function excerpt(allLines: readonly string[], most: number): string[] {
  const lines = allLines.filter((line) => line.trim() !== '');
  const traceback = findTraceback(lines);
  let best = indexOfBest(lines);
  // The frames nearest to the exception say most.
  let end = traceback ? best + 1 : Math.min(lines.length, Math.max(most, best + 2));
  if (traceback) {
    lines.splice(traceback.start, 0, ...lines.splice(best, 1));
    best = traceback.start;
  }
  if (most === Infinity) return lines;
  if (lines.length <= most + 1) return lines.map(aroundError);

  const kept = new Set(most > 1 ? [0, best] : [best]);
  if (YAML_HEADING.test(lines[best - 1] ?? '')) kept.add(best - 1);
  while (kept.size < most && end > 0) kept.add(--end);
  const shown = [];
  let next = 0;
  for (const index of [...[...kept].sort((a, b) => a - b), lines.length]) {
    if (index > next) shown.push(`[${plural(index - next, 'more line')}]`);
    if (index < lines.length) shown.push(aroundError(lines[index] ?? ''));
    next = index + 1;
  }
  return shown;
}
