import { isContainer, withFields, type Container } from '../../util/json-as-written.ts';
import type { Json, JsonObject } from '../../util/json-value.ts';
import { LIMITS } from '../../util/limits.ts';

// Ansible returns a command's output twice, as `stdout` and as `stdout_lines`. The plugin stores only the text, and a
// marker in place of the lines.

const MARKED_TEXTS = new Map([
  ['_ansible_stdout_lines', 'stdout'],
  ['_ansible_stderr_lines', 'stderr'],
]);

/** The line breaks of Python's `splitlines`, which Ansible uses to make the lines. */
const LINE_BREAK = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;

/**
 * Restores the `_lines` fields of an event that was parsed from `source`. Returns the names of any that are too long.
 */
export function restoreLines(event: JsonObject, source: string): string[] {
  const lacking = new Set<string>();
  let room = LIMITS.jsonValues;

  function fieldFor(stream: string, text: Json | undefined): [string, Json][] {
    const lines = typeof text === 'string' ? text.split(LINE_BREAK, room + 1) : null;
    if (!lines || lines.length > room) {
      lacking.add(`${stream}_lines`);
      return [];
    }
    if (lines.at(-1) === '') lines.pop();
    room -= lines.length;
    return [[`${stream}_lines`, lines]];
  }

  function restored(container: Container): Container {
    const fields = Object.entries(container);
    for (const [key, value] of fields) if (isContainer(value)) (container as JsonObject)[key] = restored(value);
    if (Array.isArray(container) || !fields.some(([key]) => MARKED_TEXTS.has(key))) return container;
    const restoredFields = Object.entries(container).flatMap(([key, value]): [string, Json][] => {
      const stream = MARKED_TEXTS.get(key);
      return stream ? fieldFor(stream, container[stream]) : [[key, value]];
    });
    return withFields(container, restoredFields);
  }

  if (source.includes('"_ansible_std') && isContainer(event.result)) event.result = restored(event.result);
  return [...lacking];
}
