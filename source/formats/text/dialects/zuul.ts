import { detached } from '../../../store/names.ts';
import type { Workflow } from '../../../store/origin.ts';
import type { Run } from '../../../store/run.ts';
import { noteEnding, type PlatformEnding } from '../../../ingest/endings.ts';
import { parseBanner } from '../banner.ts';
import { isFence } from '../pastes/fence.ts';
import { classify } from '../grammar.ts';
import type { Line } from '../line.ts';
import type { MessageSink, Dialect, Translator } from './dialect.ts';
import { splitHostLine } from './zuul-result.ts';
import { ZuulTask } from './zuul-task.ts';

/** Zuul's executor writes one of these before and after each playbook. */
const EXECUTOR = /^(?:([A-Z]+)-)?RUN (?:START|END RESULT_([A-Z_]+)): \[(?:un)?trusted : (.+)@([^@]+)\]$/;
const ANSIBLE_ERROR = /^(?:ANSIBLE PARSE ERROR|UNEXPECTED ANSIBLE ERROR)$/;
const STAMP = /\d\d:\d\d:\d\d\.\d{6} \| $/;
const RECAP_ROW = /^ok: \d+ changed: \d+ unreachable: \d+ failed: \d+/;
const PHASES = ['pre', 'run', 'post', 'cleanup'];

const ENDINGS: Record<string, PlatformEnding | undefined> = {
  TIMED_OUT: 'timed out',
  UNREACHABLE: 'node lost',
  ABORTED: 'cancelled',
  DISK_FULL: 'disk full',
};

const OMISSIONS =
  "Zuul's text has no result for a debug message or a no_log task, and calls a command ok though it changed; job-output.json has them all";
const UPLOADED_EARLY =
  'Zuul uploads this log during the last playbook of a job, so the end of that one is usually missing.';

/** Zuul's job-output.txt: banners with no stars, and `host | text` for results and for a command's output alike. */
export const zuul: Dialect = {
  signature: /(?:PLAY|TASK|LOOP) \[.*\]$|PLAY RECAP$|(?:[A-Z]+-)?RUN (?:START|END RESULT_[A-Z_]+): \[(?:un)?trusted : /,
  hostSignature: /\S{1,255}(?: -> \S+)? \| (?:ERROR$|MODULE FAILURE:|ok: Runtime: \d|ok: \d+ changed: \d)/,
  clue: /PLAY |TASK |LOOP |RUN |\| (?:ERROR|MODULE|ok: )/,
  start: (sink, previous) =>
    new ZuulTranslator(sink, previous instanceof ZuulTranslator ? previous.job : new ZuulJob()),
};

/**
 * The Zuul job that the log has reached. It is shared between translators, because an error's text can end a translator
 * between two playbooks of one job.
 */
class ZuulJob {
  private workflow: Workflow = { name: 'Zuul job' };
  private phase = '';

  /** Adds a run to the job. Without `phase`, the run is in the same phase as the run before it. */
  join(run: Run, phase = this.phase): void {
    // One file can hold the logs of two jobs. A return to an earlier phase shows where the second starts.
    if (PHASES.indexOf(phase) < PHASES.indexOf(this.phase)) this.workflow = { name: 'Zuul job' };
    this.phase = phase;
    run.update({ workflow: this.workflow, omissions: OMISSIONS });
  }

  /** Adds a caveat to the log's last run if the log ends before the job does. */
  noteEndOfLog(run: Run): void {
    if (this.phase === 'pre' && run.recap) {
      run.update({ reported: run.reported ?? 'incomplete' });
      run.addCaveat("The log ends before the job's run phase.");
    } else if (this.phase === 'post' && !run.recap && !run.ending) run.addCaveat(UPLOADED_EARLY);
  }
}

class ZuulTranslator implements Translator {
  /** The text is known to be Zuul's. A banner without stars does not prove that, since a paste can lose them too. */
  private isZuul = false;
  private place: 'outside' | 'playbook' | 'recap' | 'error' = 'outside';
  private task = new ZuulTask(false);
  private latestExecutorLine: Line | undefined;
  /** The lines from an `ERROR!` on. They are Ansible's error if the playbook ends there, or else a debug message. */
  private error: Line[] = [];

  constructor(
    private readonly sink: MessageSink,
    readonly job: ZuulJob,
  ) {}

  read(line: Line): boolean {
    return line.text !== '' && (this.readExecutor(line) || this.readBanner(line) || this.readOther(line));
  }

  end(): void {
    this.endTask(true);
    if (this.latestExecutorLine) this.note(this.latestExecutorLine, (run) => this.job.noteEndOfLog(run));
  }

  private readExecutor(line: Line): boolean {
    if (this.isZuul && ANSIBLE_ERROR.test(line.text)) {
      this.endTask(true);
      this.note(line, (run) => run.update({ reported: 'failed' }));
      this.place = 'error';
      return true;
    }
    const [whole, word = 'run', outcome, playbook = '', branch = ''] = EXECUTOR.exec(line.text) ?? [];
    if (whole === undefined) return false;
    this.endTask(true);
    this.isZuul = true;
    this.latestExecutorLine = line;
    const describe = (run: Run) => {
      this.job.join(run, word.toLowerCase());
      run.update({ playbook: detached(playbook) });
      run.setDetail('Zuul phase', word.toLowerCase());
      run.setDetail('Branch', detached(branch));
      const ending = ENDINGS[outcome ?? ''];
      if (ending) noteEnding(run, ending);
    };
    this.note(line, describe, outcome === undefined);
    this.place = outcome === undefined ? 'playbook' : 'outside';
    return true;
  }

  private readBanner(line: Line): boolean {
    const isLoop = line.text.startsWith('LOOP [');
    const banner = parseBanner(isLoop ? line.text.replace('LOOP', 'TASK') : line.text);
    if (!banner || banner.hasStars || banner.isUnfinished || banner.rest !== '') return false;
    this.endTask(false);
    this.isZuul ||= isLoop || STAMP.test(line.prefix);
    this.task = new ZuulTask(isLoop);
    this.place = banner.title === 'recap' ? 'recap' : 'playbook';
    this.sink.emit(banner, line);
    if (this.isZuul) this.note(line);
    return true;
  }

  private readOther(line: Line): boolean {
    if (this.place === 'error') return false;
    const own = splitHostLine(line.text);
    if (own && this.place !== 'playbook' && RECAP_ROW.test(own.text)) {
      this.endTask(false);
      this.isZuul = true;
      this.sink.emit({ kind: 'recap-row', host: own.host, counters: own.text.replaceAll(': ', '=') }, line);
      this.note(line);
      return true;
    }
    const isDefaultCallbacks = !this.isZuul && classify(line.text) !== undefined;
    if (isDefaultCallbacks || isFence(line.text)) {
      this.endTask(true);
      this.place = 'outside';
      return false;
    }
    if (own && (this.place === 'playbook' || this.task.expects(own))) {
      this.task.add(own, line);
      if (this.task.hasCertainResult) [this.isZuul, this.place] = [true, 'playbook'];
      return true;
    }
    if (!this.isZuul || this.place !== 'playbook') return false;
    if (this.error.length > 0 || /^(?:ERROR! |\[ERROR\]: )/.test(line.text)) this.error.push(line);
    else this.task.addStray(line);
    return true;
  }

  private endTask(endsPlaybook: boolean): void {
    if (!endsPlaybook) for (const line of this.error) this.task.addStray(line);
    this.task.emit(this.sink, this.isZuul || this.place === 'playbook');
    if (endsPlaybook) for (const line of this.error) this.sink.readAsDefault(line);
    this.task = new ZuulTask(false);
    this.error = [];
  }

  private note(line: Line, more?: (run: Run) => void, startsRun = false): void {
    const write = (run: Run) => {
      this.job.join(run);
      more?.(run);
    };
    this.sink.emit({ kind: 'note', write, startsRun }, line);
  }
}
