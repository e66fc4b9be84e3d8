import { alreadyShow } from '../../ingest/run-so-far.ts';
import type { Run } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import { asArray, asObject, asObjects, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import { readDocument } from '../callback-json/document.ts';
import { placesIn, type PlaceOf } from '../callback-json/places.ts';
import type { ParsedJson, JsonReader } from '../format.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';

const LEAVES_OUT = 'job-output.json leaves out a playbook that timed out, was killed or did not parse';

const isPlaybook = (value: Json): value is JsonObject =>
  isObject(value) && Array.isArray(value.plays) && isObject(value.stats) && 'phase' in value;

/** Reads Zuul's job-output.json, which has a document like the json callback's for each playbook of a job. */
export class ZuulJsonReader implements JsonReader {
  readonly signature = /"plays": ?\[/;

  constructor(private readonly store: Store) {}

  accept({ value, source, line, text }: ParsedJson): boolean {
    const playbooks = asArray(value).filter(isPlaybook);
    if (playbooks.length === 0) return false;
    const workflow = { name: 'Zuul job' };
    const addWriter = () => {
      const writer = new StructuredRun(this.store, source.name, source.log, line);
      writer.run.update({ workflow });
      return writer;
    };
    const placeOf = placesIn(text, value, line);
    const runs = playbooks.map((playbook) => readPlaybook(addWriter(), playbook, placeOf));
    if (alreadyShow(runs, 'failed')) return true;

    const missing = findMissing(playbooks);
    if (missing)
      addWriter().run.addCaveat(`The job's ${missing} is missing: ${LEAVES_OUT}. job-output.txt tells which.`);
    else runs.at(-1)?.addCaveat(`This does not prove that the job passed, since ${LEAVES_OUT}.`);
    return true;
  }
}

function readPlaybook(writer: StructuredRun, playbook: JsonObject, placeOf: PlaceOf): Run {
  const plays = asObjects(playbook.plays).map((play) => ({ ...play, tasks: asObjects(play.tasks).map(withFullName) }));
  readDocument(writer, { ...playbook, plays }, placeOf);
  const { run } = writer;
  run.update({ playbook: asString(playbook.playbook) });
  run.setDetail('Zuul phase', asString(playbook.phase) ?? '');
  const branch = asString(playbook.branch);
  if (branch) run.setDetail('Branch', branch);
  return run;
}

/** Names a task as Ansible does: with its role in front, and by its action if it has no name. Zuul does neither. */
function withFullName(entry: JsonObject): JsonObject {
  const task = asObject(entry.task);
  const [firstResult] = Object.values(asObject(entry.hosts));
  const name = asString(task.name) || asString(asObject(firstResult).action);
  const role = asString(asObject(entry.role).name);
  return { ...entry, task: { ...task, name: name && role ? `${role} : ${name}` : name } };
}

/**
 * Names a playbook that the file must have left out, if any. Each phase numbers its playbooks from 0, and a job in
 * which nothing failed has a run phase.
 */
function findMissing(playbooks: JsonObject[]): string | null {
  if (!playbooks.some(({ phase }) => phase === 'run')) return 'run playbook';
  const counts = new Map<Json | undefined, number>();
  for (const { phase, index } of playbooks) {
    const expected = counts.get(phase) ?? 0;
    if (Number(index) > expected) return `${asString(phase)} playbook number ${expected + 1}`;
    counts.set(phase, expected + 1);
  }
  return null;
}
