import type { Chunks } from '../input/input.ts';
import { asArray, isObject, type Json } from '../util/json-value.ts';
import { tryParseJson } from '../util/json.ts';
import { withoutColour } from '../util/printable.ts';

// AWX's download comes from PostgreSQL's COPY, which doubles each backslash and writes control characters as escapes.
// Nothing at the start of the log shows this, so the first line that can only be read one way decides it.

const CONTROLS: Record<string, string> = { '\\': '\\', t: '\t', n: '\n', r: '\r', b: '\b', f: '\f', v: '\v' };
const ESCAPE = /\\([\\tnrbfv])/g;

const undone = (text: string) => text.replace(ESCAPE, (_, char: string) => CONTROLS[char] ?? char);

export async function* undoubled(chunks: Chunks): Chunks {
  let half = '';
  for await (const chunk of chunks) {
    const text = half + chunk.toString('latin1');
    let run = 0;
    while (text[text.length - 1 - run] === '\\') run++;
    half = run % 2 ? '\\' : '';
    yield Buffer.from(undone(text.slice(0, text.length - half.length)), 'latin1');
  }
  yield Buffer.from(half);
}

/** What a line shows about the log. `likely` counts as doubled only if no line in the whole log says otherwise. */
type Escaping = 'doubled' | 'clean' | 'likely' | undefined;

const MOST_LINE_BYTES = 4_000_000;
const MOST_UNCLEAR_LINES = 5000;

/** Checks the lines that have backslashes as they pass, until one shows whether the log is doubled. */
export class DoublingDetector {
  private escaping: Escaping;
  private unclearLines = 0;
  private unfinished = Buffer.alloc(0);

  /** Takes a chunk, and returns whether the log has turned out to be doubled. Call it without a chunk at the end. */
  finds(chunk?: Buffer): boolean {
    if (this.escaping === 'clean') return false;
    const cut = chunk ? chunk.lastIndexOf('\n') + 1 : 0;
    if (!chunk || cut > 0) {
      const first = chunk ? chunk.indexOf('\n') + 1 : 0;
      this.judgeLines(Buffer.concat([this.unfinished, chunk?.subarray(0, first) ?? Buffer.alloc(0)]));
      if (chunk) this.judgeLines(chunk.subarray(first, cut));
      this.unfinished = Buffer.alloc(0);
    }
    if (chunk && this.unfinished.length < MOST_LINE_BYTES)
      this.unfinished = Buffer.concat([this.unfinished, chunk.subarray(cut)]);
    return this.escaping === 'doubled' || (!chunk && this.escaping === 'likely');
  }

  private judgeLines(lines: Buffer): void {
    for (let at = lines.indexOf('\\'); at >= 0 && (this.escaping ?? 'likely') === 'likely';) {
      const end = lines.indexOf('\n', at) + 1 || lines.length;
      if (++this.unclearLines > MOST_UNCLEAR_LINES) return;
      const line = lines.subarray(lines.lastIndexOf('\n', at) + 1, end);
      if (line.length < MOST_LINE_BYTES)
        this.escaping = escapingIn(withoutColour(line.toString()).trimEnd()) ?? this.escaping;
      at = lines.indexOf('\\', end);
    }
  }
}

function escapingIn(line: string): Escaping {
  // COPY never writes a backslash that is not part of an escape.
  if (line.replace(ESCAPE, '').includes('\\')) return 'clean';
  const json = jsonOn(line);
  if (json === undefined) return undefined;
  if (json.replaceAll('\\\\', '').includes('\\')) return 'clean';
  const [asItIs, halved] = [tryParseJson(json), tryParseJson(undone(json))];
  if ((asItIs === undefined) !== (halved === undefined)) return asItIs === undefined ? 'doubled' : 'clean';
  return isObject(asItIs) ? escapingInFields(asItIs) : undefined;
}

/** The JSON on a line, in a form that can be parsed: a result's whole body, or one line of an indented body. */
function jsonOn(line: string): string | undefined {
  const body = /=> (\{.*\})$/.exec(line)?.[1];
  const member = /^[^"]* {4}(".*"),?$/.exec(line)?.[1];
  return body ?? (member && (/^"[^"\\]*": /.test(member) ? `{${member}}` : `[${member}]`));
}

/** Judges a body that is valid JSON both as it is and with its backslashes halved, by what each `\n` seems to mean. */
function escapingInFields(body: Record<string, Json>): Escaping {
  const texts = Object.values(body).filter((value) => typeof value === 'string');
  if (texts.some((text) => /\b[A-Z]+:\\(?![\\n]|r\\n)|\b[A-Z]:\\n[a-z]/.test(text))) return 'clean';
  for (const stream of ['stdout', 'stderr']) {
    const [text, lines] = [body[stream], asArray(body[`${stream}_lines`])];
    // Ansible splits `_lines` at real line breaks, which shows whether this `\n` was one.
    if (typeof text === 'string' && text.includes('\\n') && lines.length > 0)
      return lines[0] === text ? 'clean' : 'doubled';
  }
  const messages = ['msg', 'reason', 'stderr', 'module_stderr', 'module_stdout'].map((key) => body[key]);
  return messages.some((text) => typeof text === 'string' && readsAsLineBreaks(text)) ? 'likely' : undefined;
}

/** Whether a text's `\n` looks like a line break, rather than part of a path, a `DOMAIN\name` or a quoted string. */
const readsAsLineBreaks = (text: string) =>
  /\\n(?![a-z])|[.,;:)\]]\\n|\\n.* .*\\n|\b[A-Z]:\\\\[\w$]/.test(text.slice(0, 10_000)) &&
  !/(?:^|[\s(=]|\bb)'[^']*\\n[^']*'/.test(text.slice(0, 10_000));
