const PAGE_BITS = 16;
export const PAGE_MASK = (1 << PAGE_BITS) - 1;

const NO_PAGE = new Uint32Array(0);
const ZEROS = new Uint32Array(PAGE_MASK + 1);

/**
 * An array of unsigned 32-bit numbers that grows in pages as it is written. An index that was never set reads as 0. A
 * page of zeros is not allocated, so a field that is rarely set takes almost no memory.
 */
export class Column {
  private readonly pages: (Uint32Array | undefined)[] = [];
  /** The page that was written last, which most writes go to, and the index of its first number. */
  private latest: Uint32Array = NO_PAGE;
  private latestStart = 0;

  get(index: number): number {
    return this.pages[index >>> PAGE_BITS]?.[index & PAGE_MASK] ?? 0;
  }

  /** The page that holds `index`, so that a scan need not look the page up for each number. Do not write to it. */
  pageOf(index: number): Uint32Array {
    return this.pages[index >>> PAGE_BITS] ?? ZEROS;
  }

  set(index: number, value: number): void {
    const at = index - this.latestStart;
    if (at >= 0 && at < this.latest.length) this.latest[at] = value;
    else this.setOnAnotherPage(index, value);
  }

  private setOnAnotherPage(index: number, value: number): void {
    let page = this.pages[index >>> PAGE_BITS];
    if (!page || (index & PAGE_MASK) >= page.length) {
      if (value === 0) return;
      page = this.grow(index);
    }
    page[index & PAGE_MASK] = value;
    this.latest = page;
    this.latestStart = index & ~PAGE_MASK;
  }

  /**
   * Allocates or enlarges the page for `index`. The first page starts small, because each file of a folder has columns
   * of its own.
   */
  private grow(index: number): Uint32Array {
    const page = new Uint32Array(Math.min(PAGE_MASK + 1, index * 4 + 16));
    page.set(this.pages[index >>> PAGE_BITS] ?? []);
    return (this.pages[index >>> PAGE_BITS] = page);
  }
}
