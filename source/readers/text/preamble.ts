import type { Run, Warning } from '../../store/run.ts';

/** What is printed ahead of a run's first banner. */
export class Preamble {
  playbook: string | null = null;
  version: string | null = null;
  /** A command or a version header was seen, so the next play is not the old run's. */
  announcesRun = false;
  isCheckMode = false;
  hasRetryNotice = false;
  readonly warnings: Warning[] = [];
  readonly caveats: string[] = [];

  constructor(readonly line: number) {}

  giveTo(run: Run): void {
    if (this.playbook) run.update({ playbook: this.playbook });
    if (this.isCheckMode) run.update({ isCheckMode: true });
    if (this.version) run.setDetail('Ansible', this.version);
    for (const warning of this.warnings) run.addWarning(warning);
    for (const caveat of this.caveats) run.addCaveat(caveat);
  }
}
