import { withoutHost, withoutTemporaryPaths } from '../normalise.ts';

/**
 * Sets aside each host's own name in texts, and temporary paths. A text that several hosts have word for word stays as
 * it is: in a list of all peers, or in the path /etc/db.conf, the name of the host `db` is not its own.
 */
export class OwnNames {
  /** By text, the one host that has it; null once another has it too. */
  private readonly owners = new Map<string, string | null>();

  /** Every text must be noted before the first is compared. */
  note(text: string, host: string): void {
    const owner = this.owners.get(text);
    this.owners.set(text, owner === undefined || owner === host ? host : null);
  }

  isShared(text: string): boolean {
    return this.owners.get(text) === null;
  }

  comparable(text: string, host: string): string {
    return withoutTemporaryPaths(this.isShared(text) ? text : withoutHost(text, host));
  }
}
