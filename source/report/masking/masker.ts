import { bodyOf } from '../../analysis/bodies.ts';
import type { Run } from '../../store/run.ts';
import type { RawLog } from '../../store/source.ts';
import { withoutColour } from '../../util/printable.ts';
import { KnownSecrets } from './known-secrets.ts';
import { findRandomWords } from './random-words.ts';
import type { Range } from './range.ts';
import { Redactor } from './redactor.ts';

const MASK = '********';

export const MASK_NOTICE = `Likely secrets are shown as ${MASK}[N], where the same number means the same value. Some may be missed, so read this before you share it.`;

/** How much of each log is searched for secrets, besides the failures and the printed text. See docs/reports.md. */
const SEARCHED_BYTES = 5_000_000;

/**
 * Hides likely secrets. A secret is recognised by the name before it (named.ts), by its shape or its position in a
 * command (patterns.ts), by the file that it is in (files.ts), or by looking random (random-words.ts). Once a value is
 * recognised in one place, it is hidden everywhere.
 */
export class Masker extends Redactor {
  private readonly known = new KnownSecrets();
  private readonly numbers = new Map<string, number>();
  /** The first pass, which only learns. Run all output through it first, as later text can reveal an earlier secret. */
  readonly learner: Redactor = new Learner(this.known);

  /** How many different values have been masked. */
  get count(): number {
    return this.numbers.size;
  }

  /** Learns the secrets in these runs' commands and failures, and in the start of their logs. */
  async learnFromRuns(runs: readonly Run[]): Promise<void> {
    for (const run of runs) {
      const { entries } = run;
      this.learner.text(run.command ?? '');
      for (const { entry } of run.failures()) {
        for (const each of [entry, ...entries.items(entry)]) {
          // A failure with no cause has a body that could not be fetched.
          if (entries.isFailure(each) && entries.cause(each) !== null)
            this.learner.data((await bodyOf(run, each)).data);
        }
      }
    }
    for (const log of new Set(runs.map(({ source }) => source.log))) if (log) this.learnFromLog(log);
  }

  protected findUnlabelled(text: string, isPublic: boolean): Range[] {
    return [...this.known.find(text), ...(isPublic ? [] : findRandomWords(text))];
  }

  /** Masks a secret. Each different secret gets its own number, so that a diff still shows that one has changed. */
  protected replace(secret: string): string {
    const number = this.numbers.get(secret) ?? this.numbers.size + 1;
    this.numbers.set(secret, number);
    return `${MASK}[${number}]`;
  }

  private learnFromLog(log: RawLog): void {
    for (let index = 0, size = 0; index < log.blockCount && size < SEARCHED_BYTES; index++) {
      const bytes = log.block(index).bytes.subarray(0, SEARCHED_BYTES - size);
      size += bytes.length;
      const text = withoutColour(bytes.toString());
      this.learner.text(text);
      for (const [diff] of text.matchAll(/^--- before.*(?:\n[-+ @\\].*)*/gm)) this.learner.diff(diff, null);
    }
  }
}

/** Remembers secrets, and changes nothing. Random words are not remembered, since they are recognised anywhere. */
class Learner extends Redactor {
  constructor(private readonly known: KnownSecrets) {
    super();
  }

  protected findUnlabelled(): Range[] {
    return [];
  }

  protected replace(secret: string): string {
    this.known.add(secret);
    return secret;
  }
}
