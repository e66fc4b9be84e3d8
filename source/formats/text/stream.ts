import { RULE } from '../../ingest/printed.ts';
import { Flag, type Attachment } from '../../store/entries.ts';
import { detached } from '../../store/names.ts';
import { isFailure } from '../../store/outcome.ts';
import { UNKNOWN_HOST, type Warning } from '../../store/run.ts';
import type { Handle } from '../../store/source.ts';
import type { Location } from '../../store/task.ts';
import type { RunPosition } from '../format.ts';
import { parseBanner } from './banner.ts';
import { indentedJson } from './body-blocks.ts';
import { bannerOfCow } from './dialects/dialects.ts';
import { classifyRest } from './grammar.ts';
import type { Block, Keep, Line } from './line.ts';
import {
  cowsayLines,
  diffLines,
  errorLines,
  nameLines,
  recapRowLines,
  tracebackLines,
  warningLines,
} from './message-blocks.ts';
import type { AdHocLine, Banner, Message, ResultLine } from './messages.ts';
import { findQuotedRuns } from './quoted-runs.ts';
import { isWholeRow } from './recap-row.ts';
import { splitItem } from './result-line.ts';
import { ResultReader } from './result-reader.ts';
import { RunSequence, type Destination } from './run-sequence.ts';
import { looksLikeAdHocFailure, lookOf, repeatsFailure } from './unread.ts';
import { BARE } from './prefix-shape.ts';

/** JSON that stands in a log by itself, and may be a run in another format. */
export interface FoundJson {
  line: number;
  isOneLine: boolean;
  /** Reads the JSON's text from the input again. */
  text: () => string;
}

export interface StreamDestination extends Destination {
  /** Offers JSON to the JSON formats. Returns whether one took it, or else the position in the run that it went to. */
  offerJson: (json: FoundJson, line: Line) => RunPosition | boolean;
  /** Reads any runs that stand in a text's JSON strings, and returns whether there were some. */
  offerQuotedRuns: (text: string, line: Line) => boolean;
}

/** Handles the messages of one process, in order. */
export class Stream {
  readonly runs: RunSequence;
  /** The latest message was a banner. The quick path sets this too, for the lines that it takes. */
  isAfterBanner = false;
  private readonly results: ResultReader;
  private block: Block | undefined;
  private blockStart: Line | undefined;
  private blockHasPrefixes = false;
  private isUnderWarning = false;
  private lineAfterRawOutput = 0;
  private otherOutput: Handle = 0;
  /** The other output since a line of dashes, which may be the message of the failure below it. */
  private underRule: Handle = 0;
  /** Adds a line that is not understood to the output that is being held for the next result. */
  private keepAboveResult: Keep | undefined;
  private oneLineFailure: Location | undefined;
  private bodiless: Location | undefined;

  constructor(
    private readonly destination: StreamDestination,
    readonly user: string | null = null,
  ) {
    this.runs = new RunSequence(destination, user);
    this.results = new ResultReader(destination.source);
  }

  /** Offers a line to the message before it, and returns whether that message took it. */
  continues(line: Line): boolean {
    if (!this.block) return false;
    if (line.place !== 'first') {
      if (line.shape === this.blockStart?.shape) this.blockHasPrefixes = true;
      // Some loggers prefix only a message's first line. Any other line without the prefix is another program's.
      else if (line.shape !== BARE || this.blockHasPrefixes || !/^(?: |\}$)/.test(line.text)) return false;
      if (!this.block.next(line).done) {
        const mayBeNextHost = this.runs.writer?.run.isAdHoc && line.place !== 'later';
        if (mayBeNextHost && looksLikeAdHocFailure(line.text)) this.destination.commands.addUnread('failure', line);
        return true;
      }
    }
    this.lineAfterRawOutput = this.results.isInRawOutput && line.place !== 'first' ? line.number : 0;
    this.closeBlock();
    return false;
  }

  /** The text after a banner's stars, if a terminal wrapped them onto this line. The next message can start there. */
  afterStars({ text }: Line): string | undefined {
    return this.isAfterBanner && text.startsWith('*') ? text.replace(/^\*+ */, '') : undefined;
  }

  handle(first: Message, line: Line): void {
    // A paste can lose line breaks, and glue one message to the end of another.
    for (let message: Message | undefined = first; message;) {
      this.start(message, line);
      const rest: string = message.kind === 'banner' || message.kind === 'result' ? message.rest : '';
      message = rest ? classifyRest(rest) : undefined;
      if (rest && !message) {
        this.checkUnread(line, rest);
        this.keepOther(line);
      }
    }
  }

  private start(message: Message, line: Line): void {
    // Neither `more` nor `note` ends the message before it.
    if (message.kind === 'more') return this.results.more(line) ? undefined : this.keepOther(line);
    if (message.kind === 'note') return this.runs.note(message.write, Boolean(message.startsRun), line);
    this.closeBlock();
    this.isAfterBanner = message.kind === 'banner';
    if (message.kind !== 'traceback') this.isUnderWarning = message.kind === 'warning';
    this.keepAboveResult = undefined;
    if (message.kind !== 'chatter') this.otherOutput = 0;
    const block = this.dispatch(message, line);
    if (message.kind === 'banner' || message.kind === 'result') this.underRule = 0;
    if (block) {
      block.next();
      this.block = block;
      this.blockStart = line;
      this.blockHasPrefixes = false;
    }
  }

  /** Whether the latest message may have more lines. */
  get isInMessage(): boolean {
    return this.block !== undefined;
  }

  /** Keeps a line that is not understood with the task above it. */
  other(line: Line): void {
    if (line.text === '') return;
    this.checkUnread(line);
    this.runs.noticeOther(line);
    this.keepOther(line);
    if (this.keepAboveResult) this.keepAboveResult(line);
    else if (this.runs.isInTask(line)) this.keepAboveResult = this.attach('output', line);
  }

  /** Records the line as unread if `text`, the part of it that was not understood, may hide a failure. */
  checkUnread(line: Line, text = line.text): void {
    // A whole run in a string is some task's output.
    const look = lookOf(findQuotedRuns(text).length > 0 ? text.slice(0, text.indexOf('"')) : text);
    const latestOf = (host: string) => this.runs.writer?.latestFailures.get(host);
    if (look === 'failure' && repeatsFailure(text, latestOf, this.destination.source)) return;
    if (look) this.destination.commands.addUnread(look, line);
  }

  flush(): void {
    this.results.flush();
    this.runs.flush();
  }

  finish(lastLine: number): Warning[] {
    this.closeBlock();
    return this.runs.finish(lastLine);
  }

  closeBlock(): void {
    this.block?.return();
    this.block = undefined;
    this.results.close();
  }

  readonly keepOther: Keep = (line) => {
    const task = this.runs.openWriter?.task;
    if (!task) return;
    const { source } = this.destination;
    if (this.otherOutput) source.extend(this.otherOutput, line);
    else task.addOtherOutput((this.otherOutput = source.keep(line)));
    if (RULE.test(line.text)) this.underRule = source.keep(line);
    else if (this.underRule) source.extend(this.underRule, line);
    task.reachLine(line.number);
  };

  private dispatch(message: Message, line: Line): Block | undefined | void {
    const { runs } = this;
    switch (message.kind) {
      case 'result':
        return this.result(message, line);
      case 'banner':
        return this.banner(message, line);
      case 'ad-hoc':
        return this.adHoc(message, line);
      case 'included':
        return runs.forTaskOutput(line).addIncluded(message.file, message.hosts, line);
      case 'ignoring':
        return runs.openWriter?.ignoreFailure();
      case 'no-hosts':
        return runs.openWriter?.run.plays.at(-1)?.update({ hasNoHosts: true });
      case 'retry':
        return runs
          .forTaskOutput(line, runs.openWriter?.run.isAdHoc)
          .addRetry(message.host, message.task, message.left, line);
      case 'stamp':
        runs.writer?.clock.date(line.text);
        return runs.writer?.clock.stamp(message.previous, message.total, runs.writer.task);
      case 'timer':
        if (runs.writer?.run.duration === null) runs.writer.clock.total(message.total);
        return;
      case 'recap-row':
        return this.recapRow(message.host, message.counters, line);
      case 'warning':
        return warningLines(line, message.text, runs.warn(message.level, message.text, line));
      case 'error':
        return this.error(message.text, message.isFatal, line);
      case 'traceback':
        this.keepOther(line);
        return tracebackLines(line, this.isUnderWarning, (text) => runs.crash(text, line), this.keepOther);
      case 'retry-notice':
        this.keepOther(line);
        return runs.noticeRetryFile(line);
      case 'exception': {
        const keep = this.attach('error', line);
        return message.isTraceback ? errorLines(line, '', (_text, more) => keep(more)) : undefined;
      }
      case 'diff':
        return diffLines(this.attach('diff', line));
      case 'task-path':
        if (runs.openWriter?.task?.path === null) runs.openWriter.task.update({ path: detached(message.path) });
        return;
      case 'version':
        return runs.announce(line, { version: detached(message.version) });
      case 'cowsay':
        return cowsayLines((words, first) => this.cowsay(words, { ...first, prefix: line.prefix }), this.keepOther);
      case 'json':
        return this.json(message.isOneLine, message.lacksBrace, line);
      case 'unreadable':
        return runs.noticeUnreadable(message.form, line) ? undefined : this.keepOther(line);
      default:
        return this.keepOther(line);
    }
  }

  private result(message: ResultLine, line: Line): Block | undefined | void {
    const { host, status, delegate, item, body, form } = message;
    const split = item === null ? undefined : splitItem(item, status);
    // A paste can break a failure's line right after its host.
    const begun = host === UNKNOWN_HOST && this.bodiless?.task === this.runs.openWriter?.task && this.bodiless;
    const late = isFailure(status) ? this.runs.forLateFailure(host, item !== null) : null;
    const location =
      begun ||
      (late ?? this.runs.forTaskOutput(line)).addResult(host, status, message.label ?? split?.label ?? item, line);
    this.bodiless = status === 'failed' && message.rest === ':' ? location : undefined;
    if (this.underRule && isFailure(status))
      location.task.attach(location.entry, [{ kind: 'error', handle: this.underRule }]);
    if (delegate !== null) location.task.setDelegate(location.entry, delegate);
    if (message.mayBeUncounted) location.task.setFlag(location.entry, Flag.maybeUncounted);
    if (form) return this.results.dialectBody(location, status, form, line);
    if (item !== null && !split) return this.results.longLabel(location, status, item);
    return this.results.body(location, status, split ? split.body : body, line);
  }

  private adHoc({ host, status, body }: AdHocLine, line: Line): Block | undefined {
    const writer = this.runs.forTaskOutput(line, true);
    // From 2.20 the oneline callback prints a failed command twice, the second time with its whole body.
    const first = this.oneLineFailure;
    let location =
      status === 'failed' && body?.startsWith('{') && first?.task.run.hostName(first.entry) === host
        ? first
        : undefined;
    if (!location) {
      writer.startTaskIfAnswered(host, line);
      location = writer.addResult(host, status, null, line);
    }
    this.oneLineFailure = status === 'failed' && /^rc=\S+ \| /.test(body ?? '') ? location : undefined;
    const block = this.results.body(location, status, body, line);
    return body?.includes(' | (stdout)') ? undefined : block;
  }

  private banner(banner: Banner, line: Line): Block | undefined | void {
    const { title, name } = banner;
    if (title === 'playbook') return this.runs.announce(line, { playbook: name && detached(name) });
    if (title === 'recap') return void this.runs.startRecap(line);
    if (title === 'abort') return this.runs.forTaskOutput(line).abortPlay(line);
    if (title === 'other') {
      if (banner.isCheckMode) this.runs.openWriter?.run.update({ isCheckMode: true });
      return;
    }
    const writer = title === 'play' ? this.runs.forPlay(line) : this.runs.forTaskOutput(line);
    const named = title === 'play' ? writer.startPlay(name, line) : writer.startTask(name, title === 'handler', line);
    if (banner.isCheckMode && title === 'play') writer.run.update({ isCheckMode: true });
    return banner.isUnfinished ? nameLines(banner, (whole) => named.update({ name: detached(whole) })) : undefined;
  }

  private cowsay(words: string, line: Line): boolean {
    const banner = parseBanner(`${words} ***`) ?? bannerOfCow(words);
    if (banner) this.banner(banner, line);
    return banner !== undefined;
  }

  private recapRow(host: string, counters: string, line: Line): Block | undefined {
    const recap = this.runs.recapFor(host, counters, line);
    recap?.setRow(host, counters, line);
    if (!recap && !isWholeRow(counters)) this.destination.commands.addUnread('recap row', line);
    if (!recap) return undefined;
    const amend = (whole: string, last: Line) => recap.setRow(host, whole, last);
    return recapRowLines(counters, amend, () => this.destination.commands.addUnread('recap row', line));
  }

  private error(text: string, isFatal: boolean, line: Line): Block {
    const isQuoted = isFatal && this.lineAfterRawOutput === line.number;
    const amend = this.runs.fail({ text, isFatal, isQuoted }, line);
    // An error that is not fatal may explain a failure, so it is held for that failure.
    const keep = isFatal ? this.keepOther : this.attach('error', line);
    if (isFatal) keep(line);
    return errorLines(line, text, (whole, more) => {
      amend(whole);
      keep(more);
    });
  }

  private attach(kind: Attachment['kind'], line: Line): Keep {
    const { source } = this.destination;
    const handle = source.keep(line);
    (this.runs.openWriter ?? this.runs.writer)?.held.hold({ kind, handle });
    return (more) => source.extend(handle, more);
  }

  private json(isOneLine: boolean, lacksBrace: boolean, first: Line): Block | void {
    const { source, offerJson, offerQuotedRuns } = this.destination;
    const handle = source.keep(first);
    let last = first;
    const offer = () => {
      const text = () => (lacksBrace ? '{' : '') + source.textOf(handle);
      const place = offerJson({ line: first.number, isOneLine, text }, first);
      if (typeof place === 'object') this.runs.noticeJson(place, first);
      if (place || (!this.runs.openWriter && offerQuotedRuns(text(), first))) return;
      this.checkUnread(first, text());
      this.keepOther(first);
      this.keepOther(last);
    };
    if (isOneLine) return offer();
    return (function* (): Block {
      try {
        if (!(yield* indentedJson((line) => source.extend(handle, (last = line))))) return;
      } finally {
        offer();
      }
      yield;
    })();
  }
}
