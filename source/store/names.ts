/** A slice keeps alive the whole chunk of input that it was cut from; joining makes V8 copy it. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** Gives each distinct string a small number, counting from 0. */
export class Names {
  readonly all: string[] = [];
  private readonly ids = new Map<string, number>();

  idOf(name: string): number {
    let id = this.ids.get(name);
    if (id === undefined) {
      const kept = detached(name);
      id = this.all.push(kept) - 1;
      this.ids.set(kept, id);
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
