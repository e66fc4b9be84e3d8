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
    if (!page) {
      if (value === 0) return;
      page = this.pages[index >>> PAGE_BITS] = new Uint32Array(PAGE_MASK + 1);
    }
    page[index & PAGE_MASK] = value;
  }
}
