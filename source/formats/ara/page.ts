import { readWhole, type Input } from '../../input/input.ts';
import { Lines } from '../../input/lines.ts';
import type { JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import { UNKNOWN_HOST } from '../../store/run.ts';
import { isoTime } from '../../util/time.ts';
import type { Format } from '../format.ts';
import { statusOfData } from '../../ingest/result-data.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { parseFields } from './page-fields.ts';

const MOST_BYTES = 16_000_000;

const HEADING = /^[ \t]*Task result details[ \t]*$/m;
const TABLE_HEAD = /^Field\s+Value[ \t]*$/m;
const STATUS: Record<string, Status | undefined> = {
  ok: 'ok',
  changed: 'changed',
  skipped: 'skipped',
  failed: 'failed',
  ignored: 'failed',
  unreachable: 'unreachable',
};

/** ARA's web page for one result, selected in a browser and pasted as text. */
export const araPage: Format<Buffer, Input> = {
  recognises(head) {
    const text = pageText(head);
    return HEADING.test(text) && TABLE_HEAD.test(text);
  },

  async read({ name, chunks }, { store }) {
    const text = pageText(await readWhole(chunks, MOST_BYTES));
    const headingAt = text.search(HEADING);
    const [card = '', ...tables] = text.slice(headingAt).split(TABLE_HEAD);
    const about = inOlderLayout(card);
    const said = (label: string) => new RegExp(`^(?:[-*] )?${label}:[ \t]*(.+?)[ \t]*$`, 'm').exec(about)?.[1] ?? null;
    const line = text.slice(0, headingAt).split('\n').length;

    const writer = new StructuredRun(store, name, Lines.of(text));
    describePlaybook(writer, text.slice(0, headingAt));
    writer.run.addCaveat('A copied page shows one result, not the run.');
    writer.startPlay(said('Play'));
    const task = writer.startTask('', { name: said('Task'), action: said('Action'), path: said('Path'), line });
    task.update({
      duration:
        said('Duration')
          ?.split(':')
          .reduce((sum, part) => sum * 60 + Number(part), 0) || null,
    });
    task.update({
      tags: /^Tags:/m.test(about)
        ? about
            .slice(about.search(/^Tags:/m) + 5)
            .split('\n')
            .map((tag) => tag.replace(/^\s*[-*] /, '').trim())
            .filter(Boolean)
        : null,
    });

    const data = dataOf(tables);
    const started = said('Started');
    const word = said('Status')?.toLowerCase() ?? '';
    writer.addResult(task, {
      host: said('Host') ?? UNKNOWN_HOST,
      status: STATUS[word] ?? inferStatus(data),
      isIgnored: word === 'ignored',
      timing: started ? { started, duration: task.duration } : undefined,
      data,
      line,
    });
  },
};

function pageText(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  // A trailing space marks a field's name, unless a terminal has padded every line.
  const isPadded = HEADING.exec(text)?.[0].endsWith(' ');
  return isPadded ? text.replace(/(?<! ) +$/gm, '') : text;
}

/**
 * Rewrites the page as `Label: value` lines. From ARA 1.7 each label stands above its value, and the action and its
 * path share one label.
 */
const inOlderLayout = (card: string) =>
  card
    .replace(/^[ \t]*(Status|Duration|Play|Task|Host|Date|Module \/ Action|Tags)[ \t]*\n\s*(.+)/gm, '$1: $2')
    .replace(/^Date:/m, 'Started:')
    .replace(/^Module \/ Action: (\S+)(?:\s+\((.*)\))?/m, 'Action: $1\nPath: $2');

/** Builds a result's data from the page's tables. The first is the result's own, and each later one is an item's. */
function dataOf(tables: string[]): JsonObject {
  const [own = {}, ...items] = tables.map((table) => parseFields(table.replace(/^Result #\d+\s*$/m, '').split('\n')));
  return items.length > 0 ? { ...own, results: items } : own;
}

/** Infers the status when the page does not show it. ARA leaves `failed` out of a result's fields. */
function inferStatus(data: JsonObject): Status {
  const statuses = (Array.isArray(data.results) ? (data.results as JsonObject[]) : []).map((item) =>
    statusOfData(item ?? {}),
  );
  const hasFailed =
    data.failed_when_result ?? (data.msg === 'non-zero return code' || 'exception' in data || 'module_stderr' in data);
  if (statuses.includes('failed') || hasFailed === true) return 'failed';
  return 'skip_reason' in data ? 'skipped' : statusOfData(data);
}

const DATE = String.raw`\d\d? \w{3} \d{4} \d\d:\d\d:\d\d [+-]\d{4}`;

function describePlaybook({ run }: StructuredRun, header: string): void {
  const find = (pattern: string) => new RegExp(pattern, 'm').exec(header)?.slice(1) ?? [];
  const [number, path] = find(String.raw`^Playbook #(\d+)\s+(\S.*)`);
  const [started, duration, controller, user] = find(
    String.raw`(${DATE})\s+(\d\d:\d\d:\d\d\.\d+)\s+(\S+)\s+(?:(\S+)\s+)??Ansible `,
  );
  const [labels = null] = find(String.raw`^(\w+:\S+(?: \S+)*)\s*(?![^])`);
  run.update({ playbook: path?.trim() ?? null, started: isoTime(started ?? null), labels });
  const details = {
    'ARA playbook': number,
    'Playbook duration': duration,
    Controller: controller,
    User: user,
    Ansible: find(String.raw`\bAnsible (\d\S*)`)[0],
    ARA: find(String.raw`\bara (\d.*?\(server\))`)[0],
    Python: find(String.raw`\bPython (\d\S*)`)[0],
    Arguments: find(String.raw`^Argument\s+Value\s*\n((?:.+\n)+)`)[0]
      ?.trimEnd()
      .replace(/^(\w+)\s/gm, '$1: '),
  };
  for (const [label, value] of Object.entries(details)) if (value) run.setDetail(label, value);
}
