import { plural } from '../../util/words.ts';
import { findTraceback } from './traceback.ts';
import { endsOf, errorColumn, ErrorScore, errorScoreOf, isChatter } from './wording.ts';

// Shortens a cause to fit a table row or a report.

/**
 * A text with more lines than this is treated as a program's output, whose errors come at the end. A shorter text is
 * treated as a message, which makes its point first.
 */
const MOST_MESSAGE_LINES = 10;

const MOST_LEAD_LINES = 5;
const MOST_LINE_CHARACTERS = 500;

/** The start of a YAML syntax error. It is anchored because an inventory warning can quote the same words. */
const YAML_ERROR = /^(?:ERROR! |\[ERROR\]: )?(?:Syntax Error while loading YAML|YAML parsing failed: )/;

/** The form of a YAML error that gives its reason on the next line. */
const YAML_HEADING = /^(?:ERROR! )?Syntax Error while loading YAML\.\s*$/;

/** Before a YAML error, Ansible may spend three lines on saying that the file is not JSON either. */
const NOT_JSON_EITHER = 'We were unable to read either as JSON nor YAML';
const YAML_OPENING_LINES = 4;

/**
 * The index of the line with the parser's reason in a YAML error, or -1. The quoted source and Ansible's guesses below
 * that line can sound like a reason too, so they must not be chosen by their wording.
 */
function indexOfYamlReason(lines: readonly string[]): number {
  const index = lines.slice(0, YAML_OPENING_LINES).findIndex((line) => YAML_ERROR.test(line));
  return YAML_HEADING.test(lines[index] ?? '') && /^\s/.test(lines[index + 1] ?? '') ? index + 1 : index;
}

function indexOfBest(lines: readonly string[]): number {
  const traceback = findTraceback(lines);
  if (traceback) return traceback.exception;
  const yamlReason = indexOfYamlReason(lines);
  if (yamlReason >= 0) return yamlReason;
  const scores = lines.map(errorScoreOf);
  const best = scores.reduce((most, score) => Math.max(most, score), ErrorScore.nothing);
  const isOutput = lines.length > MOST_MESSAGE_LINES;
  const index = isOutput ? scores.lastIndexOf(best) : scores.indexOf(best);
  return lines[index] === lines[0] ? 0 : index;
}

/** Shortens a long line to its start and, if the error comes later in the line, the text around that error. */
function aroundError(line: string): string {
  if (line.length <= MOST_LINE_CHARACTERS) return line;
  const margin = MOST_LINE_CHARACTERS / 5;
  const start = errorColumn(line) - margin;
  if (start < 2 * margin) return `${line.slice(0, MOST_LINE_CHARACTERS)} [...]`;
  const end = start + MOST_LINE_CHARACTERS - margin;
  return `${line.slice(0, margin)} [...] ${line.slice(start, end)}${end < line.length ? ' [...]' : ''}`;
}

/** The most informative line of a cause, for places that have room for only one. */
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

/**
 * A summary of one or two lines to show above a long cause or a traceback. Null if the cause is short enough as it is.
 */
export function leadOf(cause: string): string | null {
  const lines = endsOf(cause).split(/\r?\n/);
  const isShort = lines.length <= MOST_LEAD_LINES && cause.length <= MOST_LINE_CHARACTERS;
  if (isShort && !findTraceback(lines)) return null;
  const [first = ''] = lines;
  const best = headline(cause);
  if (YAML_ERROR.test(best) && first.startsWith(NOT_JSON_EITHER)) return best;
  // If the first line is an error message too, keep it above the line that explains it.
  const isMessage = errorScoreOf(first) > ErrorScore.nothing && !best.startsWith(first.trim().slice(0, 60));
  return isMessage ? `${aroundError(first)}\n${best}` : best;
}

/**
 * Shortens a cause to about `most` lines: the first line, and the lines around the error. In a traceback, the exception
 * is moved to the top.
 */
export function excerpt(allLines: readonly string[], most: number): string[] {
  const lines = allLines.filter((line) => line.trim() !== '');
  const traceback = findTraceback(lines);
  let best = indexOfBest(lines);
  // The frames nearest to the exception are the most useful.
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
