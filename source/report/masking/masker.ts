import { bodyOf } from '../../analysis/bodies.ts';
import type { Run } from '../../store/run.ts';
import type { RawLog } from '../../store/source.ts';
import { withoutColour } from '../../util/printable.ts';
import { KnownSecrets } from './known-secrets.ts';
import { findRandomWords } from './random-words.ts';
import type { Range } from './range.ts';
import { Redactor } from './redactor.ts';

const MASK = '********';

export const MASK_NOTICE = `Likely secrets are shown as ${MASK}, with one number for each. Read this before you share it.`;

/** Beside the failures and what is printed, this much of each log is searched for secrets. docs/reports.md states it. */
const SEARCHED_BYTES = 5_000_000;

/** Hides likely secrets. A value that is known as one from any place is hidden in every place. */
export class Masker extends Redactor {
  private readonly known = new KnownSecrets();
  private readonly numbers = new Map<string, number>();
  /** A secret may be known as one only from further down, so all that will be printed goes through this first. */
  readonly learner: Redactor = new Learner(this.known);

  /** How many different values it has masked. */
  get count(): number {
    return this.numbers.size;
  }

  /** Learns from all that these runs' failures and commands hold, and from the start of their logs. */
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

  /** Different secrets get different marks, so that a change of one still shows. */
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

/** Remembers secrets, and changes nothing. A random word needs no remembering, since it is found wherever it stands. */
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
