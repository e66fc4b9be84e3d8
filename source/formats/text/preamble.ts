import { detached } from '../../store/names.ts';
import type { Run, Warning } from '../../store/run.ts';

const MOST_OPTIONS = 100;

/** Collects what is printed before a run's first banner, until there is a run to give it to. */
export class Preamble {
  playbook: string | null = null;
  version: string | null = null;
  /** A command or a version header was seen, so the next play belongs to a new run. */
  announcesRun = false;
  /** The options that `-vvvv` lists under the PLAYBOOK banner. */
  readonly options: string[] = [];
  hasRetryNotice = false;
  readonly warnings: Warning[] = [];
  readonly caveats: string[] = [];

  constructor(readonly line: number) {}

  /** Keeps a line that was not understood, if it is one of the options that `-vvvv` lists. */
  read(text: string): void {
    const isOption = this.options.length > 0 ? /^[a-z_]+: /.test(text) : text.startsWith('Positional arguments: ');
    if (isOption && this.options.length < MOST_OPTIONS) this.options.push(detached(text));
  }

  giveTo(run: Run): void {
    if (this.playbook) run.update({ playbook: this.playbook });
    if (this.options.length > 0) run.update({ command: this.options.join('; ') });
    if (this.options.includes('check: True')) run.update({ isCheckMode: true });
    if (this.version) run.setDetail('Ansible', this.version);
    for (const warning of this.warnings) run.addWarning(warning);
    for (const caveat of this.caveats) run.addCaveat(caveat);
  }
}
