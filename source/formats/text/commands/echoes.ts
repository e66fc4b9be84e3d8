import { detached } from '../../../store/names.ts';
import type { Run } from '../../../store/run.ts';
import { dateOf } from '../prefix-time.ts';
import type { Line } from '../line.ts';
import { continuedEcho, type Echo } from './echo.ts';
import { isAbout, namesIn } from './job-names.ts';
import { ShellTrace } from './shell-trace.ts';

export interface SeenEcho {
  echo: Echo;
  line: number;
  lastLine: number;
  /** All the text in front of the command. `names` are the job names in that text. */
  lead: string;
  names: string[];
  /** The log shows that the command was run, and does not merely mention it. */
  isStarted: boolean;
}

const MOST_WAITING = 64;

/**
 * The commands that were echoed and have printed nothing yet. Each is later matched with its run. One that was started
 * and never prints a run becomes an empty run.
 */
export class Echoes {
  /** The input is Markdown, where a command with no output is only an instruction to the reader. */
  isInDocument = false;
  private waiting: SeenEcho[] = [];
  /**
   * GitHub lists a step's whole script before it runs any of it. Inside such a listing this is `empty` until an Ansible
   * command is seen, and then `listed`.
   */
  private listing: 'none' | 'empty' | 'listed' = 'none';
  private readonly shell = new ShellTrace();

  constructor(private readonly addRun: (line: number) => Run) {}

  /** Adds the line to the echo above it if it continues that command, and returns whether it did. */
  continues({ ordinal, prefix, text }: Line): boolean {
    const last = this.waiting.at(-1);
    const echo =
      last?.lastLine === ordinal - 1 && continuedEcho(last.echo, last.echo.text.endsWith('\\') ? text : prefix + text);
    if (echo) Object.assign(last, { echo, lastLine: ordinal });
    if (text.endsWith('##[endgroup]')) this.listing = 'none';
    return Boolean(echo);
  }

  /** Reads a line that is not Ansible's. `echo` is the command on that line, if there is one. */
  read({ number, ordinal, prefix, text }: Line, echo: Echo | undefined, isAfterRun: boolean): SeenEcho | undefined {
    if (text.includes('##[group]Run ')) this.listing = 'empty';
    this.shell.read(text, this.listing !== 'none', echo !== undefined);
    // A command that only lists or checks has printed its output, so no later run belongs to it.
    if (this.waiting.at(-1)?.echo.runsNothing) this.waiting.pop();
    if (!echo) return undefined;
    const last = this.waiting.at(-1);
    if (this.listing === 'listed') {
      // When a script has several commands, we cannot tell which will run, unless one is its first line.
      if (last && !last.isStarted && last.echo.text !== echo.text) this.waiting.pop();
      return last;
    }
    if (this.listing === 'empty') this.listing = 'listed';

    const lead = detached(prefix + text.slice(0, Math.max(0, text.indexOf(echo.text.slice(0, 100)))));
    const names = namesIn(lead.replace(/\S+ ?$|Executing.*/, ''));
    const isShown = echo.form === 'traced' || (echo.form === 'bare' && isAfterRun && this.listing === 'none');
    const seen = { echo, line: number, lastLine: ordinal, lead, names, isStarted: isShown && !this.isInDocument };
    // A CI system and its shell can both show the same command, one of them with its variables unexpanded.
    const [before, now] = [last?.echo.playbook ?? echo.playbook, echo.playbook ?? last?.echo.playbook];
    if (last && (before ?? null) === (now ?? null) && isAbout(last.names, lead) && (seen.isStarted || !last.isStarted))
      this.waiting.pop();
    this.waiting.push(seen);
    for (const oldest of this.waiting.splice(0, this.waiting.length - MOST_WAITING)) this.abandon(oldest);
    return seen;
  }

  /** Gives a run the latest echo of its job. That job's earlier echoes printed no run, and are abandoned. */
  giveTo(run: Run, names: readonly string[]): SeenEcho | undefined {
    run.update({ shell: this.shell.take() });
    const own = this.waiting.filter(({ lead }) => isAbout(names, lead));
    const seen = own.pop() ?? this.waiting.at(-1);
    if (!seen) return undefined;
    this.waiting = this.waiting.filter((each) => each !== seen && !own.includes(each));
    for (const earlier of own) this.abandon(earlier);
    noteCommand(run, seen.echo);
    return seen;
  }

  /** Forgets the echoes that stand between a run's own lines, since they were some task's output. */
  dropInside(run: Run, names: readonly string[]): void {
    this.waiting = this.waiting.filter(({ line, lead }) => line < (run.line ?? 0) || !isAbout(names, lead));
  }

  makeRun(seen: SeenEcho): Run {
    this.waiting = this.waiting.filter((each) => each !== seen);
    const run = this.addRun(seen.line);
    noteCommand(run, seen.echo);
    run.update({ started: dateOf(seen.lead) });
    run.addCaveat(`The command at line ${seen.line} printed no run: it was stopped, or its output went elsewhere.`);
    return run;
  }

  /** Makes an empty run for each started command that is still waiting, and returns the last of those runs. */
  finish(): Run | undefined {
    return this.waiting
      .splice(0)
      .flatMap((seen) => this.abandon(seen) ?? [])
      .at(-1);
  }

  private abandon(seen: SeenEcho): Run | undefined {
    return seen.isStarted && !seen.echo.runsNothing ? this.makeRun(seen) : undefined;
  }
}

/** Records an echo as the run's command. What the run's own lines say about the playbook takes precedence. */
export function noteCommand(run: Run, { text, playbook, isCheckMode }: Echo): void {
  run.update({
    command: detached(text),
    playbook: run.playbook ?? (playbook && detached(playbook)),
    isCheckMode: run.isCheckMode || isCheckMode,
  });
}
