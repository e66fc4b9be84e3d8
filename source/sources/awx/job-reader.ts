import type { Run } from '../../store/run.ts';
import { asNumber, asObject, asObjects, asString, type Json, type JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { LIMITS, refuseBeyond, type UserError } from '../../util/limits.ts';
import { isoTime } from '../../util/time.ts';
import { plural } from '../../util/words.ts';
import type { Loading } from '../../formats/format.ts';
import { refuseWhenMemoryIsShort } from '../../input/faults.ts';
import { commandIn } from '../../formats/runner/command.ts';
import { isEvent } from '../../formats/runner/job.ts';
import { OrderedEvents } from '../../formats/runner/ordered-events.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import type { Api, Ref } from './api.ts';
import { restoreCutText } from './cut-text.ts';
import { isQueued, isUnderWay, listedStatus, noteStatus } from '../../formats/awx/status.ts';

/** What the readers of one server's jobs share. */
export interface Server {
  api: Api;
  /** The server's host and base path, which each run's name starts with. */
  name: string;
  reading: Loading;
}

/** A job or a workflow, which is read in rounds until it is over. */
export interface Polled {
  /** Reads what is new. `settling` means that the job has ended, but some of its events may not be saved yet. */
  poll(): Promise<'running' | 'settling' | 'over'>;
  /** Called when no more will be read. `fault` is the reason, if the server failed. */
  finish(fault?: UserError): void;
}

/** Reads one AWX job into one run. */
export class JobReader implements Polled {
  readonly run: Run;
  private readonly events: OrderedEvents;
  private state: Awaited<ReturnType<Polled['poll']>> = 'running';
  private wasAskedOnceMore = false;
  private cutEvents = 0;

  /** `job` is the API's description of the job, or the summary of it that a list has. */
  constructor(
    private readonly server: Server,
    private readonly ref: Ref,
    private job: JsonObject,
  ) {
    const writer = new StructuredRun(server.reading.store, `${server.name}/${ref.kind.label} ${ref.id}`, null);
    this.run = writer.run;
    this.events = new OrderedEvents(writer);
    this.describe();
  }

  /** Shows the job as AWX lists it, and reads it with `read` when it is first needed. */
  list(read: () => Promise<unknown>): void {
    let reading: Promise<void> | undefined;
    this.run.update({ reported: listedStatus(this.job), fetch: () => (reading ??= read().then(() => {})) });
  }

  async poll(): ReturnType<Polled['poll']> {
    if (this.state === 'over') return 'over';
    // The status is fetched before the events, so that no event is missed if it says that the job is over.
    this.job = await this.server.api.job(this.ref);
    this.run.update({ ending: isQueued(this.job) ? 'not started' : null });
    if (this.ref.kind.list?.endsWith('events')) await this.readEvents();
    this.describe();
    return (this.state = this.stateOfJob());
  }

  finish(fault?: UserError): void {
    const { run } = this;
    this.events.finish();
    run.update({ fetch: null, reported: null });
    noteStatus(run, this.job);
    if (this.cutEvents > 0) run.addCaveat(`AWX cut the text of ${plural(this.cutEvents, 'event')} short.`);
    if (fault && this.state !== 'over') {
      run.addCaveat(`Partly read: ${fault.message}`);
      run.update({ reported: run.reported ?? 'incomplete' });
    } else if (this.state === 'settling' && !this.wasAskedOnceMore)
      run.addCaveat('AWX has not saved all events of this job yet, so some may be missing.');
    this.describe();
  }

  private stateOfJob(): typeof this.state {
    const { status, event_processing_finished: hasAllEvents } = this.job;
    if (isUnderWay(this.job)) return 'running';
    if (hasAllEvents !== false) return 'over';
    if (status !== 'error' && status !== 'canceled') return 'settling';
    // AWX may never say that it has all events of a job that was stopped.
    const state = this.wasAskedOnceMore ? 'over' : 'settling';
    this.wasAskedOnceMore = true;
    return state;
  }

  private async readEvents(): Promise<void> {
    const { api, reading } = this.server;
    let stdout: Promise<string> | undefined;
    let read = 0;
    for await (const { rows, count } of api.events(this.ref, this.events.upTo)) {
      const events = rows.filter(isEvent);
      this.cutEvents += await restoreCutText(events, () => (stdout ??= api.stdout(this.ref)));
      this.events.add(events);
      refuseBeyond((read += rows.length), LIMITS.entries, 'events');
      refuseWhenMemoryIsShort();
      reading.changed(count > 0 ? Math.min(1, read / count) : undefined);
    }
  }

  private describe(): void {
    const { run, job, ref } = this;
    const summary = asObject(job.summary_fields);
    const nameOf = (field: string) => asString(asObject(summary[field]).name);
    const labels = asObjects(asObject(summary.labels).results).map((label) => asString(label.name));
    const inventory = nameOf('inventory');
    const tagsIn = (list: Json | undefined) => asString(list)?.match(/[^,\s][^,]*/g) ?? [];
    run.update({
      playbook: asString(job.playbook) || run.playbook,
      command: commandIn(tryParseJson(asString(job.job_args) ?? '')),
      started: isoTime(asString(job.started)) ?? run.started,
      duration: (isUnderWay(job) ? null : asNumber(job.elapsed)) || run.duration,
      isCheckMode: job.job_type === 'check' && ref.kind.type !== 'project_update',
      arguments: {
        inventories: inventory === null ? null : [inventory],
        limit: asString(job.limit) || null,
        tags: tagsIn(job.job_tags),
        skippedTags: tagsIn(job.skip_tags),
      },
      labels: labels.join(', ') || null,
    });
    const slices = asNumber(job.job_slice_count) ?? 0;
    // A job's extra variables and environment can hold secrets, and are left out.
    const details = {
      'AWX job': `${ref.id} ${asString(job.name) ?? ''} (${asString(job.status)})`,
      Slice: slices > 1 ? `${asNumber(job.job_slice_number)} of ${slices}` : null,
      Inventory: inventory,
      Project: nameOf('project'),
      Revision: asString(job.scm_revision),
      Limit: asString(job.limit),
      Module: asString(job.module_name),
      'Launched by': asString(asObject(job.launched_by).name),
      'Execution node': asString(job.execution_node),
    };
    for (const [label, value] of Object.entries(details)) if (value) run.setDetail(label, value);
  }
}
