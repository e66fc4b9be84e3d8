import { isFence } from '../pastes/fence.ts';
import { classify } from '../grammar.ts';
import type { Line } from '../line.ts';
import { banner, type Message } from '../messages.ts';
import { parseAnyRow } from '../recap-row.ts';
import { omits, type MessageSink, type Dialect, type Translator } from './dialect.ts';
import { parseAnswer, emitTask, type Held } from './unixy-task.ts';

const PLAYBOOK = /^Executing playbook (\S.*?)( in check mode)?$/;
const PLAY = /^- (.+?)( \(in check mode\))? on hosts: .+ -$/;
const TASK = /^(\S.*?)(?: \((?:(via handler)(?: in check mode)?|check mode)\))?\.\.\.$/;
const OMISSIONS =
  'the unixy callback prints a looped include as one result, and not that a failed task changed something';

/**
 * community.general.unixy: `Install nginx...`, then `  web1 done | stdout: text`. It prints no role names, no label for
 * an unchanged loop item, and no name for a task whose name starts with "include".
 */
export const unixy: Dialect = {
  signature:
    /Executing playbook \S+(?: in check mode)?$|- .{1,300} on hosts: .+ -$|- Play recap -$| {2}\S+ (?:failed|unreachable) \| (?:msg|item): /,
  clue: /Executing playbook|on hosts: |Play recap/,
  start: (sink) => new UnixyTranslator(sink),
};

/** Holds a task's lines until the next task starts, since only a host's later lines show which are items. */
class UnixyTranslator implements Translator {
  private isOpen = true;
  private held: Held[] = [];
  private readonly hosts = new Set<string>();
  private isFirstTask = true;
  /** For each host, the index in `held` of its latest answer that has no item label. */
  private readonly answeredAt = new Map<string, number>();
  /** The next line may continue the text of the latest result. */
  private isInText = false;
  private isInDiff = false;
  /**
   * A line in a result's text that ends in "..." may really be the next task's name. `maybeName` is the index in `held`
   * of the latest such line, and `nameAboveResult` of the latest one that a result followed.
   */
  private maybeName: number | null = null;
  private nameAboveResult: number | null = null;

  constructor(private readonly sink: MessageSink) {}

  read(line: Line): boolean {
    const messages = this.betweenTasks(line.text);
    if (messages) {
      this.end();
      for (const message of messages) this.sink.emit(message, line);
      this.isFirstTask = true;
      return true;
    }
    if (!this.isOpen) return false;
    if (line.place === 'first') this.isInText = false;
    return this.readAnswer(line) || this.readName(line) || this.readOther(line);
  }

  end(): void {
    emitTask(this.sink, this.held);
    if (this.held.some(({ answer }) => answer)) this.isFirstTask = false;
    this.held = [];
    this.answeredAt.clear();
    this.isInText = this.isInDiff = false;
    this.maybeName = this.nameAboveResult = null;
  }

  private betweenTasks(text: string): Message[] | undefined {
    const [, playbook] = PLAYBOOK.exec(text) ?? [];
    const [, play, inCheckMode] = (text.endsWith(' -') && PLAY.exec(text)) || [];
    if (playbook ?? play) this.isOpen = true;
    if (playbook) return [banner('playbook', playbook)];
    if (play) return [banner('play', play, Boolean(inCheckMode)), omits(OMISSIONS)];
    if (text === '  No hosts found!') return [{ kind: 'no-hosts' }];
    if (text === '  Ran out of hosts!') return [banner('abort')];
    const row = /^ {2}\S/.test(text) ? parseAnyRow(text.slice(2)) : undefined;
    if (text !== '- Play recap -' && !row) return undefined;
    this.isOpen = false;
    return [row ?? banner('recap')];
  }

  private readAnswer(line: Line): boolean {
    const answer = parseAnswer(line.text);
    if (!answer) return false;
    // A command's output can have a line such as "  syntax ok". After a play's first task, the real hosts are known.
    const mayBeHost = this.hosts.has(answer.host) || (this.isFirstTask && !answer.host.includes(' '));
    if (this.isInText && answer.isBare && !mayBeHost) return false;
    this.nameAboveResult = this.maybeName ?? this.nameAboveResult;
    // If a host answers both above and below a line that looks like a task's name, then it was one.
    if (this.nameAboveResult !== null && (this.answeredAt.get(answer.host) ?? Infinity) < this.nameAboveResult) {
      const [name, ...rest] = this.held.splice(this.nameAboveResult);
      this.end();
      for (const held of [name, ...rest]) if (held) this.read(held.line);
    }
    this.hosts.add(answer.host);
    if (answer.label === undefined) this.answeredAt.set(answer.host, this.held.length);
    this.held.push({ line, answer });
    [this.isInText, this.isInDiff, this.maybeName] = [answer.hasText, false, null];
    return true;
  }

  private readName(line: Line): boolean {
    const [, name, viaHandler] = (line.text.endsWith('...') && TASK.exec(line.text)) || [];
    if (name === undefined || classify(line.text) || (this.isInDiff && /^[-+]/.test(name))) return false;
    if (this.isInText && !viaHandler) {
      this.maybeName = this.held.push({ line, isText: true }) - 1;
      return true;
    }
    this.end();
    this.sink.emit(banner(viaHandler ? 'handler' : 'task', name), line);
    return true;
  }

  private readOther(line: Line): boolean {
    const message = classify(line.text);
    const isAnotherRun = message?.kind === 'banner' || isFence(line.text);
    if (isAnotherRun && !(message && this.held.some(({ answer }) => answer?.hasText))) {
      this.end();
      return (this.isOpen = false);
    }
    const isBeside = ['warning', 'error', 'exception', 'diff', 'task-path'].includes(message?.kind ?? '');
    if (isBeside || line.text.startsWith('  Retrying... (')) this.isInText = false;
    else if (this.isInText && line.text !== '') this.maybeName = null;
    this.isInDiff ||= message?.kind === 'diff';
    this.held.push({ line, isText: this.isInText });
    return true;
  }
}
