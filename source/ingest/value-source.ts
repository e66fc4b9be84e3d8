import { withoutFields } from '../util/json-as-written.ts';
import type { JsonObject } from '../util/json-value.ts';
import { UserError } from '../util/limits.ts';
import type { Body, Handle, RawLog, RunSource } from '../store/source.ts';

/** Gives a result's data, from memory or by reading it again. */
export type Reload = () => JsonObject | Promise<JsonObject>;

/** The bodies of a run that came as data, not as text. */
export class ValueSource implements RunSource {
  readonly isText = false;
  hasDerivedLines = false;
  loadAll?: RunSource['loadAll'];
  storedFile?: RunSource['storedFile'];
  private readonly reloads: (Reload | undefined)[] = [];
  private readonly leftOut = new Map<Handle, string>();

  constructor(
    readonly name: string,
    public log: RawLog | null,
  ) {}

  /** Returns a handle for a body. `leftOut` says why it lacks fields. Without `reload` it has no fields at all. */
  keep(reload: Reload | undefined, leftOut?: string): Handle {
    const handle = this.reloads.push(reload);
    if (leftOut !== undefined) this.leftOut.set(handle, leftOut);
    return handle;
  }

  async load(handle: Handle): Promise<Body> {
    try {
      const data = await this.reloads[handle - 1]?.();
      const leftOut = this.leftOut.get(handle);
      return { data: data ? withoutInternals(data) : null, ...(leftOut && { leftOut }) };
    } catch (error) {
      // The run already has a caveat about failed fetches, and a report should go on with the other results.
      if (error instanceof UserError && this.loadAll) return { data: null, problem: error.message };
      throw error;
    }
  }
}

/** Removes the `_ansible_` fields, as Ansible's own callbacks do. */
function withoutInternals(data: JsonObject): JsonObject {
  return withoutFields(data, (key) => key.startsWith('_ansible_'));
}
