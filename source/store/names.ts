/** Copies a string that will be kept. In V8, a slice keeps alive the whole chunk of input that it was cut from. */
export const detached = (text: string): string => [text.slice(0, 1), text.slice(1)].join('');

/** Gives each distinct string a small number, counting from 0. */
export class Names {
  readonly all: string[] = [];
  private readonly ids = new Map<string, number>();

  /** For each id, the id that was asked for right after it the last time. */
  private readonly successors: number[] = [];
  private latest = 0;

  idOf(name: string): number {
    // Hosts and items mostly come in the order that they came in before, and comparing is cheaper than hashing.
    const guess = this.successors[this.latest] ?? 0;
    if (this.all[guess] !== name) return (this.latest = this.successors[this.latest] = this.lookUp(name));
    return (this.latest = guess);
  }

  private lookUp(name: string): number {
    let id = this.ids.get(name);
    if (id === undefined) {
      const kept = detached(name);
      id = this.all.push(kept) - 1;
      this.ids.set(kept, id);
      this.successors.push(0);
    }
    return id;
  }

  find(name: string): number | undefined {
    return this.ids.get(name);
  }

  at(id: number): string {
    return this.all[id] ?? '';
  }
}
