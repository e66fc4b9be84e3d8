import { withoutHost, withoutTemporaryPaths } from '../normalise.ts';

/**
 * Makes texts from different hosts comparable, by replacing each host's own name and any temporary paths with
 * placeholders. A text that several hosts have word for word keeps its host names: in a list of all peers, or in the
 * path /etc/db.conf, `db` is not specific to the host `db`.
 */
export class HostNameNormaliser {
  /** The one host that has each text, or null once a second host has it too. */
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
