import { detached } from '../../store/names.ts';
import type { Run, Warning } from '../../store/run.ts';

const MOST_OPTIONS = 100;

/** What is printed ahead of a run's first banner. */
export class Preamble {
  playbook: string | null = null;
  version: string | null = null;
  /** A command or a version header was seen, so the next play is not the old run's. */
  announcesRun = false;
  /** What -vvvv lists under the playbook's banner. */
  readonly options: string[] = [];
  hasRetryNotice = false;
  readonly warnings: Warning[] = [];
  readonly caveats: string[] = [];

  constructor(readonly line: number) {}

  /** Takes a line that is not understood. */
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
