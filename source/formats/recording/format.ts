import { StructuredRun } from '../../ingest/structured-run.ts';
import { asUserError } from '../../input/faults.ts';
import type { Folder } from '../../input/input.ts';
import type { Spooler } from '../../input/spool.ts';
import { runsOfLastJobs } from '../../store/origin.ts';
import type { Run, RunStatus } from '../../store/run.ts';
import { asNumber, asObjects, asString, asStrings, type Json } from '../../util/json-value.ts';
import type { Format, Loading } from '../format.ts';
import { FILES, FORMAT, readObject } from './manifest.ts';
import { RecordingFile } from './recording-file.ts';
import { RecordingReader } from './reader.ts';

/** A row of list.json. */
export interface ListedRun {
  playbook: string | null;
  started: string | null;
  duration: number | null;
  check: boolean;
  status: RunStatus;
  inventories: readonly string[] | null;
  limit: string | null;
  tags: readonly string[];
  skip_tags: readonly string[];
}

const statusIn = (value: Json | undefined): RunStatus => (value === 'ok' || value === 'failed' ? value : 'incomplete');

/** The folder that `playbill run` writes. If it has a list.json, the other files are read only when they are needed. */
export class RecordingFormat implements Format<Folder, Folder> {
  private readonly listedRuns = new WeakSet<Run>();

  constructor(private readonly spooler: Spooler) {}

  recognises(folder: Folder): boolean {
    if (!folder.entry(FILES.manifest)) return false;
    return Boolean(folder.entry(FILES.end)) || RecordingFile.exists(folder, FILES.console);
  }

  async read(folder: Folder, loading: Loading): Promise<void> {
    const workflow = { name: null };
    const list = folder.isInArchive ? {} : await readObject(folder, FILES.list);
    const rows = list.version === FORMAT.version ? asObjects(list.runs) : [];
    const listed = rows.map(() => new StructuredRun(loading.store, folder.name, null));
    const reader = new RecordingReader(folder, loading, this.spooler, workflow, [...listed]);
    if (rows.length === 0) return reader.read();

    let reading: Promise<void> | undefined;
    const fetch = () =>
      (reading ??= reader.read().then(
        () => loading.changed(),
        (error: unknown) => Promise.reject(asUserError(error, folder.name)),
      ));
    for (const [index, { run }] of listed.entries()) {
      const {
        playbook,
        started,
        duration,
        check,
        status,
        inventories,
        limit,
        tags,
        skip_tags: skipped,
      } = rows[index] ?? {};
      run.update({
        workflow,
        playbook: asString(playbook),
        started: asString(started),
        duration: asNumber(duration),
        isCheckMode: check === true,
        arguments: Array.isArray(inventories)
          ? {
              inventories: asStrings(inventories),
              limit: asString(limit),
              tags: asStrings(tags),
              skippedTags: asStrings(skipped),
            }
          : null,
        reported: statusIn(status),
        fetch,
      });
      this.listedRuns.add(run);
    }
  }

  /**
   * Reads the runs that the verdict needs. Those are the last job's runs from the first that did not pass, or only its
   * last run if all passed.
   */
  async readLastJob({ store }: Loading): Promise<void> {
    const runs = runsOfLastJobs(store.runs).filter((run) => this.listedRuns.has(run));
    for (const run of runs.slice(runs.findIndex(({ reported }) => reported !== 'ok'))) await run.fetch?.();
  }
}
