import { detached } from '../../../store/names.ts';
import type { Line } from '../line.ts';
import { result } from '../messages.ts';
import type { Core } from './dialect.ts';
import { parseResult, parseStatusLine, type HostLine, type StatusLine } from './zuul-result.ts';

/** A line that may be a host's result, or may be a command's output that looks like one. */
interface Candidate extends StatusLine {
  own: HostLine;
  line: Line;
  /** The first and last of the host's lines that are its body, and how many of them stand above `line`. */
  first: Line;
  last: Line;
  outputLines: number;
  isCertain: boolean;
  isIgnored: boolean;
}

interface Host {
  candidates: Candidate[];
  /** Its lines since its latest certain result. */
  output: { first: Line; last: Line; count: number } | null;
  /** What its next line is more of. */
  within: 'json' | 'message' | null;
  latest: Line | null;
  /** Its latest candidate that failed. */
  failure?: Candidate;
}

/** These say nothing that the other lines do not, or, for no_log, do not say whether the task passed. */
const ASIDE = /^(?:\w+: All items complete$|included: \S+$|Output suppressed because no_log was given$)/;

/**
 * The lines of one task. A command's output stands above its result in the same form, so nothing is said until the
 * task ends: then a host's result is the last line that could be one.
 */
export class ZuulTask {
  hasCertainResult = false;
  private readonly hosts = new Map<string, Host>();
  private stray: { first: Line; last: Line } | null = null;

  constructor(private readonly isLoop: boolean) {}

  /** With no banner above it, whether a line is worth holding. */
  expects({ host, text }: HostLine): boolean {
    return this.hosts.has(host) || parseStatusLine(text, this.isLoop) !== undefined;
  }

  /** A line that is no result's. */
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
    } else if (ASIDE.test(own.text) && (!host.output || host.latest === latest?.last)) this.addAside(host, own, line);
    else this.addText(host, own, line);
  }

  /** Without `trustsAll`, nothing else shows that this is Zuul's text, and only what is certain counts. */
  say(core: Core, trustsAll: boolean): void {
    const results = [...this.hosts.values()].flatMap((host) => this.resultsOf(host, trustsAll));
    if (this.stray) for (const line of [this.stray.first, this.stray.last]) core.say({ kind: 'chatter' }, line);
    for (const each of results.sort((a, b) => a.line.number - b.line.number)) {
      const { own, status, label, line, first, last, outputLines } = each;
      const [host, isLoop] = [detached(own.host), this.isLoop];
      const hasBody = first !== last || Object.keys(each.data).length > 0;
      const form = hasBody ? { from: first, parse: parserOf(host, outputLines, isLoop) } : undefined;
      // A role's include prints a bare "ok", which older versions leave out of the recap.
      core.say(result(host, status, { delegate: own.delegate, label, form, mayBeUncounted: !hasBody }), line);
      if (hasBody) core.say({ kind: 'more' }, last);
      if (each.isIgnored) core.say({ kind: 'ignoring' }, last);
    }
  }

  private addAside(host: Host, own: HostLine, line: Line): void {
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

    // In a loop only a command's items have output, and those are certain.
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

/** It is kept for as long as the run, and so must not hold on to any line. */
const parserOf = (host: string, outputLines: number, isLoop: boolean) => (text: string) =>
  parseResult(text, host, outputLines, isLoop);
