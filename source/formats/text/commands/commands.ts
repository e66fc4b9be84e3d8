import { detached } from '../../../store/names.ts';
import type { Exit, Run, UnreadLine } from '../../../store/run.ts';
import { noteEnding } from '../../../ingest/endings.ts';
import { isFence } from '../pastes/fence.ts';
import type { Line } from '../line.ts';
import { Echoes, noteCommand, type SeenEcho } from './echoes.ts';
import { parseEcho } from './echo.ts';
import { isAbout, namesIn } from './job-names.ts';
import { parseWrapperLine, type WrapperLine } from './wrapper-lines.ts';

/** One Ansible command in the log. `of` is its run, or its echo for as long as it has printed nothing. */
interface Command {
  of: Run | SeenEcho;
  names: string[];
  /**
   * Whether the exit status of the CI step would be this command's. It is `open` at first, and `lost` once another
   * command has printed. It is `held` when only a clean-up follows, and later output then changes nothing.
   */
  claim: 'open' | 'held' | 'lost';
  /** The exit status came from a line that a task could have printed, so it is dropped if the run prints more. */
  isExitDoubtful?: boolean;
}

const MOST_PARALLEL_JOBS = 64;
const MOST_QUOTED_CHARACTERS = 200;

const runOf = ({ of }: Command): Run | null => ('echo' in of ? null : of);

/** Follows the lines around the runs of a log. They show which command started each run and how that command ended. */
export class Commands {
  /** The latest command of each job that prints to the log. The one that printed most recently is last. */
  private latest: Command[] = [];
  private readonly byRun = new WeakMap<Run, Command>();
  private readonly echoes: Echoes;
  /** The run that is printing. Null once a line that is not Ansible's has come. */
  private working: Run | null = null;
  private latestRun: Run | null = null;
  /** Unread lines that came before any run that they could belong to. */
  private unread: UnreadLine[] = [];

  constructor(addRun: (line: number) => Run) {
    this.echoes = new Echoes(addRun);
  }

  /** Notes that a run starts at this line, and gives the run its echoed command. */
  start(run: Run, line: Pick<Line, 'prefix'>): void {
    const names = namesIn(line.prefix);
    const echo = this.echoes.giveTo(run, names);
    this.latest = this.latest.filter(({ of }) => of !== echo);
    this.add({ of: run, names, claim: 'open' });
    for (const unread of this.unread.splice(0)) run.addUnread(unread);
    this.working = this.latestRun = run;
  }

  /** Notes that a run has printed more. Any echo or doubtful exit since its last line was then only a task's output. */
  resume(run: Run): void {
    if (run === this.working) return;
    this.working = this.latestRun = run;
    const command = this.byRun.get(run);
    if (!command) return;
    if (command.isExitDoubtful) run.update({ exit: null });
    run.update({ laterExit: null });
    this.echoes.dropInside(run, command.names);
    this.add(Object.assign(command, { claim: 'open', isExitDoubtful: false }));
  }

  /** Reads a line that is not Ansible's. Returns whether it shows that the next play is another command's. */
  read(line: Line): boolean {
    this.working = null;
    if (isFence(line.text)) this.echoes.isInDocument = true;
    if (this.echoes.continues(line)) return false;
    const whole = line.prefix + line.text;
    const said = parseWrapperLine(line.text);
    const command = this.about(whole);
    if (said && said.meaning !== 'start') return command !== undefined && this.apply(said, command, line);

    const echo = parseEcho(line.text);
    const run = command && runOf(command);
    // Until its recap a run can print anything, so only a new command shows that the step has moved on.
    if (command?.claim === 'open' && (said || echo || run?.recap || run?.isAdHoc)) command.claim = 'lost';
    const seen = this.echoes.read(line, echo, this.latestRun !== null);
    if (seen?.isStarted) this.add({ of: seen, names: seen.names, claim: 'open' });
    return echo !== undefined;
  }

  addUnread(look: UnreadLine['look'], line: Pick<Line, 'number' | 'prefix' | 'text'>): void {
    const command = this.about(line.prefix + line.text);
    const run = command && runOf(command);
    if (run) run.addUnread({ line: line.number, look });
    else this.unread.push({ line: line.number, look });
  }

  /** Ends the log. A command that was started and has printed nothing becomes an empty run. */
  finish(): void {
    const run = this.echoes.finish() ?? this.latestRun;
    for (const unread of this.unread.splice(0)) run?.addUnread(unread);
  }

  private add(command: Command): void {
    const run = runOf(command);
    if (run) this.byRun.set(run, command);
    const key = command.names.join();
    this.latest = [...this.latest.filter(({ names }) => names.join() !== key).slice(-MOST_PARALLEL_JOBS), command];
  }

  /** The command whose job is named in the line, or else the latest command. */
  private about(line: string): Command | undefined {
    const named =
      this.latest.length > 1 && this.latest.findLast(({ names }) => names.length > 0 && isAbout(names, line));
    return named || this.latest.at(-1);
  }

  private apply({ meaning, status, isAmbiguous }: WrapperLine, command: Command, line: Line): boolean {
    if (meaning === 'log cut') this.addUnread('cut', line);
    if (meaning === 'clean-up' && command.claim === 'open') command.claim = 'held';
    if (meaning === 'log cut' || meaning === 'clean-up' || meaning === 'chatter') return false;

    const text = detached(line.text.trim().slice(0, MOST_QUOTED_CHARACTERS));
    const exit: Exit = { hasFailed: status !== 0, status, text, line: line.number };
    const echo = parseEcho(line.text);
    const isOwn =
      meaning === 'ansible ended' || echo !== undefined || (command.claim !== 'lost' && meaning !== 'check failed');
    if ('echo' in command.of) {
      if (!isOwn || !exit.hasFailed) return false;
      command.of = this.latestRun = this.echoes.makeRun(command.of);
    }
    const run = command.of;
    if (run.exit?.hasFailed) {
      // A failure is often reported several times. The first status is the innermost, and some lines have none.
      if (run.exit.status === null && status !== null && status !== 0) run.update({ exit });
    } else if (!isOwn || (meaning === 'cancelled' && run.recap)) {
      if (exit.hasFailed) run.update({ laterExit: run.laterExit ?? exit });
    } else if (meaning === 'cancelled') noteEnding(run, meaning);
    else {
      if (meaning === 'timed out') noteEnding(run, meaning);
      if (echo && run.command === null) noteCommand(run, echo);
      run.update({ exit });
      command.isExitDoubtful = isAmbiguous;
      if (!exit.hasFailed) command.claim = 'lost';
    }
    return !isAmbiguous && !run.recap;
  }
}
