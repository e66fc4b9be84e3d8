import { bodyOf } from '../analysis/bodies.ts';
import type { Run } from '../store/run.ts';
import type { RawLog } from '../store/source.ts';
import type { Json } from '../util/json-value.ts';
import { tryParseJson } from '../util/json.ts';
import { withoutColour } from '../util/printable.ts';
import { findSecretsInDiff } from './diff-secrets.ts';
import { isOrdinaryWord } from './secret-names.ts';
import { findSecrets, secretsInData, type Range } from './secrets.ts';

const MASK = '********';

export const MASK_NOTICE = `Likely secrets are shown as ${MASK}. Masking is best effort: read this before you share it.`;

/** A shorter value would be met by chance in other words. */
const SHORTEST_KNOWN = 5;

/** Beside the failures, this much of each log is searched for secrets. docs/guide.md states it. */
const SEARCHED_BYTES = 5_000_000;

const isPlainWord = (value: string) => /^[A-Za-z][a-z]*$/.test(value);
const isAlphanumeric = (char = '') => /[A-Za-z\d]/.test(char);

/** Hides likely secrets. A value that is known as one from any place is hidden in every place. */
export class Masker {
  hasMasked = false;
  /** By their first characters, so that a text is looked through once however many there are. */
  private readonly known = new Map<string, Set<string>>();

  /** Learns from all that these runs' failures hold, and from the start of their logs. */
  async learnFromRuns(runs: readonly Run[]): Promise<void> {
    for (const run of runs) {
      const { entries } = run;
      for (const { entry } of run.failures()) {
        for (const each of [entry, ...entries.items(entry)]) {
          // A failure with no cause has a body that could not be fetched.
          if (entries.isFailure(each) && entries.cause(each) !== null) this.learn((await bodyOf(run, each)).data);
        }
      }
    }
    for (const log of new Set(runs.map(({ source }) => source.log))) if (log) this.learnFromLog(log);
  }

  learn(value: Json): void {
    for (const secret of secretsInData(value)) {
      // Each form that it can take: as it is, as JSON's escapes mean it, and a line at a time.
      const unescaped = tryParseJson(`"${secret}"`);
      const forms = [secret, ...(typeof unescaped === 'string' ? [unescaped] : [])];
      for (const form of forms.flatMap((each) => each.split('\n'))) this.remember(form.trim());
    }
  }

  learnFromDiff(diff: string, file: string | null): void {
    for (const { start, end } of findSecretsInDiff(diff, file)) this.remember(diff.slice(start, end));
  }

  mask(text: string): string {
    return this.hide(text, [...findSecrets(text), ...this.findKnown(text)]);
  }

  maskDiff(diff: string, file: string | null): string {
    // A key that was learnt from the log's own diff has each line's mark in front of it.
    const known = [...this.findKnown(diff)].map(({ start, end }) => ({
      start: diff[start - 1] === '\n' ? start + 1 : start,
      end,
    }));
    return this.hide(diff, [...findSecretsInDiff(diff, file), ...known]);
  }

  /** For a value that is shown without its key. `isSecret` is whether that key names a secret. */
  maskValue(value: string, isSecret: boolean): string {
    const isHidden = isSecret && value !== '' && !isOrdinaryWord(value);
    return isHidden ? this.hide(value, [{ start: 0, end: value.length }]) : this.mask(value);
  }

  /** For the name of a task, which loses only what cannot be one of its words. */
  maskName(name: string): string {
    const isRolePrefix = ({ start }: Range) => name.slice(0, start).endsWith(' : ');
    const isWord = ({ start, end }: Range) =>
      /^[A-Za-z][a-z]*(?: |$)/.test(name.slice(start, end)) && name[start - 1] !== '=';
    const shaped = findSecrets(name).filter((range) => !isRolePrefix(range));
    return this.hide(
      name,
      [...shaped, ...this.findKnown(name)].filter((range) => !isWord(range)),
    );
  }

  private learnFromLog(log: RawLog): void {
    for (let index = 0, size = 0; index < log.blockCount && size < SEARCHED_BYTES; index++) {
      const bytes = log.block(index).bytes.subarray(0, SEARCHED_BYTES - size);
      size += bytes.length;
      this.learn(withoutColour(bytes.toString()));
    }
  }

  private remember(secret: string): void {
    if (secret.length < SHORTEST_KNOWN || secret.startsWith('-----')) return;
    const opening = secret.slice(0, SHORTEST_KNOWN);
    this.known.set(opening, (this.known.get(opening) ?? new Set<string>()).add(secret));
  }

  private *findKnown(text: string): Generator<Range> {
    for (let start = 0; this.known.size > 0 && start < text.length; start++) {
      for (const secret of this.known.get(text.slice(start, start + SHORTEST_KNOWN)) ?? []) {
        const end = start + secret.length;
        // A password that is a word or a number is not hidden inside a longer one.
        const isInsideWord = isAlphanumeric(text[start - 1]) || isAlphanumeric(text[end]);
        const isWeak = isPlainWord(secret) || /^\d+$/.test(secret);
        if (text.startsWith(secret, start) && !(isWeak && isInsideWord)) yield { start, end };
      }
    }
  }

  private hide(text: string, ranges: Range[]): string {
    let masked = '';
    let done = 0;
    for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
      if (start >= done) masked += text.slice(done, start) + MASK;
      done = Math.max(done, end);
    }
    this.hasMasked ||= ranges.length > 0;
    return masked + text.slice(done);
  }
}
