import { detached } from '../../../store/names.ts';
import type { Line } from '../line.ts';
import { result } from '../messages.ts';
import type { MessageSink } from './dialect.ts';
import { parseResult, parseStatusLine, type HostLine, type StatusLine } from './zuul-result.ts';

/** A line that may be a host's result, or may be a command's output that looks like one. */
interface Candidate extends StatusLine {
  own: HostLine;
  line: Line;
  /** The first line of the body, and `last` its last. `outputLines` counts the host's lines that are above `line`. */
  first: Line;
  last: Line;
  outputLines: number;
  isCertain: boolean;
  isIgnored: boolean;
}

interface Host {
  candidates: Candidate[];
  /** The host's lines since its latest certain result. */
  output: { first: Line; last: Line; count: number } | null;
  /** What the host's next line continues, if anything. */
  within: 'json' | 'message' | null;
  latest: Line | null;
  /** The host's latest candidate that failed. */
  failure?: Candidate;
}

/** Lines that are not results. They repeat what other lines say or, for no_log, do not say whether the task passed. */
const NON_RESULT = /^(?:\w+: All items complete$|included: \S+$|Output suppressed because no_log was given$)/;

/**
 * Collects the lines of one task. A command's output stands above its result and has the same form, so nothing is
 * emitted until the task ends. A host's result is then the last line that could be one.
 */
export class ZuulTask {
  hasCertainResult = false;
  private readonly hosts = new Map<string, Host>();
  private stray: { first: Line; last: Line } | null = null;

  constructor(private readonly isLoop: boolean) {}

  /** Whether a line that has no banner above it is worth holding. */
  expects({ host, text }: HostLine): boolean {
    return this.hosts.has(host) || parseStatusLine(text, this.isLoop) !== undefined;
  }

  /** Notes a line that belongs to no result. */
  addStray(line: Line): void {
    const { first, last } = this.stray ?? { first: line, last: line };
    this.stray = { first: line.number < first.number ? line : first, last: line.number > last.number ? line : last };
  }

  add(own: HostLine, line: Line): void {
    const host: Host = this.hosts.get(own.host) ?? { candidates: [], output: null, within: null, latest: null };
    this.hosts.set(own.host, host);
    const latest = host.candidates.at(-1);
    const opensJson = own.text === '{' && latest?.line === host.latest && /^(?:ERROR|ok: ERROR)/.test(latest.own.text);
    if (latest && (host.within === 'json' || (opensJson && !latest.hasMore))) {
      this.confirm(host, latest);
      host.within = own.text === '}' ? null : 'json';
      host.latest = latest.last = line;
    } else if (own.text === 'ERROR: Ignoring Errors') {
      const failure = host.failure;
      if (failure) failure.isIgnored = true;
      if (failure && failure === latest) this.confirm(host, failure);
    } else if (NON_RESULT.test(own.text) && (!host.output || host.latest === latest?.last))
      this.addNonResult(host, own, line);
    else this.addText(host, own, line);
  }

  /**
   * Emits the task's results. `trustsAll` is false if nothing else shows that the text is Zuul's, and then only the
   * certain results are emitted.
   */
  emit(sink: MessageSink, trustsAll: boolean): void {
    const results = [...this.hosts.values()].flatMap((host) => this.resultsOf(host, trustsAll));
    if (this.stray) for (const line of [this.stray.first, this.stray.last]) sink.emit({ kind: 'chatter' }, line);
    for (const each of results.sort((a, b) => a.line.number - b.line.number)) {
      const { own, status, label, line, first, last, outputLines } = each;
      const [host, isLoop] = [detached(own.host), this.isLoop];
      const hasBody = first !== last || Object.keys(each.data).length > 0;
      const form = hasBody ? { from: first, parse: parserOf(host, outputLines, isLoop) } : undefined;
      // An included role prints a bare "ok", which older versions of Ansible leave out of the recap.
      sink.emit(result(host, status, { delegate: own.delegate, label, form, mayBeUncounted: !hasBody }), line);
      if (hasBody) sink.emit({ kind: 'more' }, last);
      if (each.isIgnored) sink.emit({ kind: 'ignoring' }, last);
    }
  }

  private addNonResult(host: Host, own: HostLine, line: Line): void {
    host.within = null;
    if (!own.text.endsWith('All items complete')) this.addStray(line);
  }

  private addText(host: Host, own: HostLine, line: Line): void {
    const latest = host.candidates.at(-1);
    const status = parseStatusLine(own.text, this.isLoop);
    const endsMessage = status && (this.isLoop || status.endsCommand || own.text === 'ERROR');
    const isMessage = host.within === 'message' && !endsMessage;
    const { first, count } = host.output ?? { first: line, count: 0 };
    this.addOutput(host, line);
    if (latest && isMessage) latest.last = line;
    if (!status || isMessage) return;

    // In a loop, only the items of a command have output, and their last line marks them as certain.
    const body = this.isLoop && !status.endsCommand ? { first: line, outputLines: 0 } : { first, outputLines: count };
    const candidate = { ...status, ...body, own, line, last: line, isCertain: false, isIgnored: false };
    if (!this.isLoop && latest && !latest.isCertain) host.candidates.pop();
    host.candidates.push(candidate);
    if (status.status === 'failed') host.failure = candidate;
    host.within = status.hasMore ? 'message' : null;
    if (this.isLoop && status.status === 'skipped' && count === 0) [candidate.isCertain, host.output] = [true, null];
    if (!status.endsCommand) return;
    const certain = host.candidates.findLastIndex(({ isCertain }) => isCertain);
    host.candidates.splice(certain + 1, Infinity, candidate);
    this.confirm(host, candidate);
  }

  private addOutput(host: Host, line: Line): void {
    host.output = { first: host.output?.first ?? line, last: line, count: (host.output?.count ?? 0) + 1 };
    host.latest = line;
  }

  private confirm(host: Host, candidate: Candidate): void {
    candidate.isCertain = this.hasCertainResult = true;
    host.output = host.within = null;
  }

  private resultsOf({ candidates, output, latest }: Host, trustsAll: boolean): Candidate[] {
    const isItem = ({ label }: Candidate) => this.isLoop && label !== undefined;
    const results = candidates.filter(
      (each) => each.isCertain || (trustsAll && (each.last === latest || isItem(each))),
    );
    if (output && results.at(-1)?.last !== latest) for (const line of [output.first, output.last]) this.addStray(line);
    return results;
  }
}

/** Makes a body's parser. The parser lives as long as the run, so it is made here, where it captures no `Line`. */
const parserOf = (host: string, outputLines: number, isLoop: boolean) => (text: string) =>
  parseResult(text, host, outputLines, isLoop);
