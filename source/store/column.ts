const PAGE_BITS = 16;
export const PAGE_MASK = (1 << PAGE_BITS) - 1;

const ZEROS = new Uint32Array(PAGE_MASK + 1);

/** An endless array of 32-bit unsigned numbers. A page of zeros takes no memory, so a rarely set field is free. */
export class Column {
  private readonly pages: (Uint32Array | undefined)[] = [];

  get(index: number): number {
    return this.pages[index >>> PAGE_BITS]?.[index & PAGE_MASK] ?? 0;
  }

  /** The page that holds `index`, for a scan that would otherwise look it up for each number. Not for writing. */
  pageOf(index: number): Uint32Array {
    return this.pages[index >>> PAGE_BITS] ?? ZEROS;
  }

  set(index: number, value: number): void {
    let page = this.pages[index >>> PAGE_BITS];
    if (!page || (index & PAGE_MASK) >= page.length) {
      if (value === 0) return;
      page = this.grow(index);
    }
    page[index & PAGE_MASK] = value;
  }

  /** Each file of a folder has columns of its own, so the first page starts small. */
  private grow(index: number): Uint32Array {
    const page = new Uint32Array(Math.min(PAGE_MASK + 1, index * 4 + 16));
    page.set(this.pages[index >>> PAGE_BITS] ?? []);
    return (this.pages[index >>> PAGE_BITS] = page);
  }
}
