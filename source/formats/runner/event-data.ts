import { asNumber, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import type { ResultFacts, TaskFacts } from '../../ingest/structured-run.ts';

// Reads ansible-runner's `event_data`, which AWX and ansible-navigator store unchanged.

export const taskIdOf = (data: JsonObject): string => asString(data.task_uuid) ?? asString(data.task) ?? '';

export function taskFactsOf(data: JsonObject, line: number | null): TaskFacts {
  const [task, role] = [asString(data.task), asString(data.role)];
  const name = asString(data.name) ?? (task && role ? `${role} : ${task}` : task);
  return {
    name,
    isHandler: data.is_conditional === true,
    action: asString(data.task_action),
    path: asString(data.task_path),
    line,
  };
}

/**
 * The facts of a result. `reported` is the event's own status, in which a change is ok and an unreachable item is
 * failed.
 */
export function resultFactsOf(data: JsonObject, reported: Status, line: number | null): ResultFacts {
  const result = isObject(data.res) ? data.res : undefined;
  let status = reported;
  if (reported === 'ok' && (result?.changed === true || data.printed_status === 'changed')) status = 'changed';
  if (reported === 'failed' && result?.unreachable === true) status = 'unreachable';
  const started = asString(data.start);
  return {
    host: asString(data.host) ?? '',
    status,
    data: result,
    label: asString(data.printed_label),
    line,
    isIgnored: data.ignore_errors === true,
    timing: started ? { started, duration: asNumber(data.duration) } : undefined,
  };
}
