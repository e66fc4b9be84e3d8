import { asObject, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import { withoutColour } from '../../util/printable.ts';
import { parseBanner } from '../text/banner.ts';
import { classify } from '../text/grammar.ts';
import type { AdHocLine, Message, ResultLine } from '../text/messages.ts';
import { parseBody } from '../text/parse-body.ts';
import { salvage } from '../text/pastes/salvage.ts';
import { parseAnyRow, parseCounters } from '../text/recap-row.ts';
import { splitItem } from '../text/result-line.ts';

// ansible-runner empties a result that is too large, and can be told to leave out the data of all events. In both cases
// the event's `stdout` still has what Ansible printed, so the data is rebuilt from that.

export const isEmpty = (value: unknown): boolean => isObject(value) && Object.keys(value).length === 0;

const linesOf = (event: JsonObject) => withoutColour(asString(event.stdout) ?? '').split(/\r*\n/);

/** An event's `event_data`, with missing parts rebuilt from its `stdout`. The `printed_` fields are playbill's own. */
export function dataOf(event: JsonObject): JsonObject {
  const data = asObject(event.event_data);
  if (!isEmpty(data) && !isEmpty(data.res)) return data;
  const lines = linesOf(event);
  const messages = lines.map((line) => classify(line.trimEnd()));
  const result = printedResult(lines, messages);
  if (!isEmpty(data)) return { ...data, res: null, ...result, host: data.host ?? null };

  const banner = messages.find((message) => message?.kind === 'banner');
  const retry = messages.find((message) => message?.kind === 'retry');
  return {
    // When a task starts again, a number is added to its id. Its results have the id without that number.
    task_uuid:
      asString(event.event === 'playbook_on_task_start' ? event.uuid : event.parent_uuid)?.replace(/_\d+$/, '') ?? null,
    name: banner?.name ?? null,
    is_conditional: banner?.title === 'handler',
    host: retry?.host ?? null,
    ...result,
  };
}

function printedResult(lines: string[], messages: (Message | undefined)[]): JsonObject | undefined {
  const message = messages.find((each) => each?.kind === 'result' || each?.kind === 'ad-hoc');
  if (!message) return undefined;
  const rest = lines.slice(messages.indexOf(message) + 1).filter((line) => line !== '...ignoring');
  const { label, body } = labelAndBody(message, rest);
  const parsed = body === null ? undefined : parseBody(body);
  return {
    host: message.host,
    res: parsed ? (parsed.data ?? salvage(parsed.text ?? '')) : null,
    printed_status: message.status,
    printed_label: label,
  };
}

function labelAndBody(message: ResultLine | AdHocLine, rest: string[]): { label: string | null; body: string | null } {
  const withRest = (first: string) => [first, ...rest].join('\n').trimEnd();
  if (message.kind === 'result' && message.item !== null)
    return splitItem(withRest(message.item), message.status) ?? { label: message.item, body: null };
  return { label: null, body: message.body === null ? null : withRest(message.body) };
}

/** The counters of each host, or null if the event printed no recap. */
export function printedRecap(event: JsonObject): JsonObject | null {
  const lines = linesOf(event).map((line) => line.trimEnd());
  if (!lines.some((line) => parseBanner(line)?.title === 'recap')) return null;
  const rows = lines.flatMap((line) => parseAnyRow(line) ?? []);
  return Object.fromEntries(rows.map(({ host, counters }) => [host, parseCounters(counters)]));
}
