import { basename } from 'node:path';
import type { StructuredRun } from '../../ingest/structured-run.ts';
import { markTolerated } from '../../ingest/tolerated.ts';
import type { ByteRange } from '../../input/bytes.ts';
import { Lines } from '../../input/lines.ts';
import type { Invocation } from '../../store/record.ts';
import type { Exit, Run } from '../../store/run.ts';
import { asStrings, asNumber, asObject, asString, type JsonObject } from '../../util/json-value.ts';
import { printableLines } from '../../util/printable.ts';
import { PrintedText } from '../runner/printed-text.ts';
import { describePastLimit } from './left-out.ts';
import { stringsOrNull, type End, type Manifest } from './manifest.ts';
import type { RecordingFile } from './recording-file.ts';
import { PlaybookEvents } from './playbook-events.ts';
import { readEvent } from './read-event.ts';

export interface RecordingContext {
  manifest: Manifest;
  isTrusted(): boolean;
  newRun(): StructuredRun;
  /** The line that the console output has reached, if that is known. */
  line(): number | null;
}

export const exitOf = (status: number, signal: number | null = null): Exit => ({
  hasFailed: status !== 0,
  status,
  text: signal === null ? `exit status ${status}` : `killed by signal ${signal}`,
  line: null,
});

/** Reads the events of one ansible-playbook process, and makes a run for each of its playbooks. */
export class ProcessEvents {
  private readonly playbooks: PlaybookEvents[] = [];
  private readonly lines: Lines;
  private opening: JsonObject = {};
  private hasPlaybook = false;
  private hasEnded = false;

  constructor(
    private readonly file: RecordingFile,
    private readonly context: RecordingContext,
  ) {
    this.lines = new Lines(
      file.bytes,
      (text, number, start, end) => this.read(number, { start, end }, text),
      undefined,
      (number, start, end) => this.read(number, { start, end }),
    );
  }

  get runs(): Run[] {
    return this.playbooks.map(({ run }) => run);
  }

  /** Whether the process only checked or listed something, as `--syntax-check` does. */
  get ranNothing(): boolean {
    return !this.hasPlaybook && this.runs[0]?.exit?.status === 0;
  }

  /** Reads the new events. A last line with no newline is left, since it is either being written or cut off. */
  async readMore(onChunk: () => void): Promise<void> {
    for await (const chunk of this.file.more()) {
      this.lines.feed(chunk);
      onChunk();
    }
  }

  /** Called when no more events will come. `end` tells how the whole command ended. */
  finish(end: End | null): void {
    const last = this.playbooks.at(-1) ?? this.startPlaybook(this.context.manifest.time);
    const { run, record } = last;
    // A signal leaves Ansible no time to close its file.
    const wasKilled = !this.hasEnded && Boolean(end?.signal) && !end?.problem && !this.file.isDamaged;
    if (wasKilled) run.addCaveat(`The command was killed by signal ${end?.signal}, so the run was cut short.`);
    else if (!this.hasEnded && end) {
      run.addCaveat('The recording was cut short: Ansible was killed, or its events could not all be saved.');
      run.update({ reported: 'incomplete' });
    }
    record.isWhole ||= wasKilled;
    this.addLaterPlaybooks(last);
    markTolerated(run);
    run.update({});
  }

  private read(number: number, line: ByteRange, text?: string): void {
    const { event, reload, pastLimit } = readEvent(this.file.bytes, line, text);
    const time = asNumber(event.time);
    if (time === null) return this.noteGap(`event ${number} cannot be read`);
    this.apply(event, time, reload);
    if (pastLimit.length === 0) return;
    const caveat = describePastLimit(`A result on ${asString(event.host)}`, pastLimit);
    this.playbooks.at(-1)?.run.addCaveat(caveat, 'More results are past the limit. Open one to see what it lacks.');
  }

  private addLaterPlaybooks(last: PlaybookEvents): void {
    const started = this.hasPlaybook ? this.playbooks.length : 0;
    for (const name of asStrings(this.opening.playbooks).slice(started)) last.addPlay(name, null);
  }

  private apply(event: JsonObject, time: number, reload: () => JsonObject): void {
    if (event.event === 'process') this.opening = event;
    const current = this.playbooks.at(-1) ?? this.startPlaybook(time);
    const { run } = current;
    if (event.event === 'playbook') {
      // Ansible starts another playbook only if the one before would have exited with 0.
      if (this.hasPlaybook) run.update({ exit: exitOf(0) });
      const own = this.hasPlaybook ? this.startPlaybook(time).run : run;
      own.update({ playbook: asString(event.path) ?? own.playbook, earlierRecap: this.hasPlaybook ? run.recap : null });
      this.hasPlaybook = true;
    } else if (event.event === 'message') {
      const printed = new PrintedText(run);
      for (const line of printableLines(asString(event.text) ?? '')) printed.read(line, current.task);
      printed.endMessage();
    } else if (event.event === 'gap') this.noteGap(`the plugin met ${asString(event.reason)}`);
    else if (event.event === 'end') {
      const status = asNumber(event.status);
      this.hasEnded = current.record.isWhole = true;
      run.update({ exit: status === null ? null : exitOf(status) });
    } else current.apply(event, time, reload);
  }

  private startPlaybook(time: number): PlaybookEvents {
    const { opening, context } = this;
    const events = new PlaybookEvents(context.newRun(), context.manifest, this.invocation(), time, () =>
      context.line(),
    );
    const [ansible, playbook = null] = [asString(opening.ansible), asStrings(opening.playbooks)[this.playbooks.length]];
    events.run.update({ playbook, isCheckMode: opening.check === true });
    if (ansible) events.run.setDetail('Ansible', ansible);
    this.playbooks.push(events);
    return events;
  }

  private invocation(): Invocation {
    const { opening, context } = this;
    const typed = context.manifest.command;
    const isDirect =
      basename(typed[0] ?? '') === 'ansible-playbook' && asStrings(opening.command).length === typed.length;
    const variables = Object.entries(asObject(opening.environment));
    const [inventories, variablesDigest] = [stringsOrNull(opening.inventories), asString(opening.variables_digest)];
    return {
      words: isDirect ? typed : asStrings(opening.command),
      folder: asString(opening.folder),
      playbooks: asStrings(opening.playbooks),
      environment: Object.fromEntries(variables.map(([name, value]) => [name, asString(value) ?? ''])),
      withheld: asStrings(opening.withheld),
      target: inventories && variablesDigest !== null ? { inventories, variablesDigest } : null,
      realInventories: stringsOrNull(opening.real_inventories) ?? inventories,
      wrapper: isDirect ? null : typed,
      isTrusted: context.isTrusted(),
    };
  }

  private noteGap(reason: string): void {
    const { run } = this.playbooks.at(-1) ?? this.startPlaybook(this.context.manifest.time);
    run.addCaveat(`Part of the recording is missing: ${reason}.`, 'More parts of the recording are missing as well.');
    run.update({ reported: 'incomplete' });
  }
}
