import { asObject, asString, type JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';

/** One file's part of a result's diff, or a stretch of a module's own text. */
export interface Section {
  /** The file's path. Null if the diff does not name it. */
  file: string | null;
  /** The source of a new file, which is the only name that its diff gives. */
  source: string | null;
  /** `skipped` stands for a diff that Ansible did not make or hid, and `free` is a module's own text. */
  kind: 'file' | 'skipped' | 'free';
  /** The two lines that start a file's part. */
  header: string[];
  lines: string[];
  /** The lines that show the change, without context lines and hunk headers. */
  changed: string[];
}

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const HIDDEN = "[[ Diff output has been hidden because 'no_log: true' was specified";

/** Splits a diff into sections. Each hunk's lines are counted off, because a file's content can look like a header. */
export function sectionsOf(diff: string): Section[] {
  const sections: Section[] = [];
  const start = (kind: Section['kind'], header: string[] = []): Section => {
    const section = { file: null, source: null, kind, header, lines: [], changed: [] };
    sections.push(section);
    return section;
  };
  let [before, after, wasChanged] = [0, 0, false];
  for (const line of diff.split('\n')) {
    let section = sections.at(-1);
    const mark = line[0] ?? ' ';
    const hunk = mark === '@' ? HUNK.exec(line) : null;
    if (hunk) {
      [before, after, wasChanged] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1), false];
    } else if ((before > 0 || after > 0) && ' +-'.includes(mark)) {
      if (mark !== '+') before--;
      if (mark !== '-') after--;
      wasChanged = mark !== ' ';
    } else if (/^--- before(?:\s*$|: )/.test(line)) {
      start('file', [line]);
      continue;
    } else if (section?.header.length === 1 && line.startsWith('+++ after')) {
      section.header.push(line);
      continue;
    } else if (mark !== '\\') {
      // Only "\ No newline at end of file" starts with a backslash. It skips this branch, and counts as the line above
      // it.
      const kind = line.startsWith('diff skipped: ') ? 'skipped' : 'free';
      if (section?.kind !== kind) section = start(kind);
      wasChanged = line.trim() !== '';
    }
    section ??= start('free');
    section.lines.push(line);
    if (wasChanged) section.changed.push(line);
  }
  return sections.map(named);
}

function named(section: Section): Section {
  if (section.kind !== 'file') return section;
  const [before, after] = section.header.map(
    (line) => /^\S+ \w+: (.*?)(?: \((?:content|file attributes)\))?\s*$/.exec(line)?.[1],
  );
  const kind = section.changed.some((line) => line.includes(HIDDEN)) ? 'skipped' : 'file';
  return { ...section, kind, file: before || (after ? null : pathInAttributes(section)), source: sourceOf(after) };
}

/** The path in a diff from the `file` module, which lists it among the attributes, as JSON or as YAML. */
function pathInAttributes({ lines }: Section): string | null {
  for (const line of lines) {
    const [, json, yaml] = /^ (?: {4}"path": (".*"),?|path: (\/.*))$/.exec(line.trimEnd()) ?? [];
    const path = json === undefined ? yaml : asString(tryParseJson(json));
    if (path) return path;
  }
  return null;
}

/**
 * The source's name from an `after` header. A template is rendered into a temporary folder under its own name, while
 * `content` goes into a file with a random name, which gives null.
 */
function sourceOf(header: string | undefined): string | null {
  const name = header?.replace(/^.*\/ansible-local-[^/]*\/tmp[^/]*(?:\/|$)/, '');
  return name && !/^dynamically generated$|^\/tmp\/tmp\w+$/.test(name) ? name : null;
}

/** The file that a result says it worked on. */
export function fileOfData(data: JsonObject | null): string | null {
  const options = asObject(asObject(data?.invocation).module_args);
  return asString(data?.dest) ?? asString(data?.path) ?? asString(options.dest) ?? asString(options.path);
}
