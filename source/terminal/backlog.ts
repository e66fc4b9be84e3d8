const CHUNK_BYTES = 1 << 16;

/** The copy of a pipe's bytes, from its start, that is saved as the log is read. */
export interface SavedCopy {
  readonly size: number;
  read(start: number, end: number): Buffer;
}

/** Every byte that has been read from a pipe. Only the bytes that are not yet in the saved copy are held in memory. */
export class Backlog {
  size = 0;
  copy: SavedCopy | null = null;
  private readonly recent: Buffer[] = [];
  private recentStart = 0;

  add(chunk: Buffer): void {
    this.recent.push(chunk);
    this.size += chunk.length;
    while (this.recent[0] && this.recentStart + this.recent[0].length <= (this.copy?.size ?? 0)) {
      this.recentStart += this.recent[0].length;
      this.recent.shift();
    }
  }

  *from(offset: number): Iterable<Buffer> {
    const { copy, recentStart } = this;
    for (let start = offset; copy && start < recentStart; start += CHUNK_BYTES)
      yield copy.read(start, Math.min(start + CHUNK_BYTES, recentStart));
    yield Buffer.concat(this.recent).subarray(Math.max(0, offset - recentStart));
  }
}
