import { closeSync, openSync } from 'node:fs';
import { UserError } from '../../util/limits.ts';

/** Well below the 256 descriptors that some systems give a process. */
const MOST_OPEN = 64;

/** The one that was used longest ago comes first. */
const open = new Map<SharedFile, number>();

export interface OpenFile {
  readonly fd: number;
}

/** A file that is closed when many others are in use, and is opened again by its path. */
export class SharedFile implements OpenFile {
  constructor(
    private readonly path: string,
    fd: number,
  ) {
    this.keep(fd);
  }

  get fd(): number {
    return this.keep(open.get(this) ?? this.reopen());
  }

  private reopen(): number {
    try {
      return openSync(this.path, 'r');
    } catch {
      throw new UserError(`${this.path} has been moved or removed since it was read`);
    }
  }

  private keep(fd: number): number {
    open.delete(this);
    open.set(this, fd);
    for (const [file, oldest] of open) {
      if (open.size <= MOST_OPEN) break;
      closeSync(oldest);
      open.delete(file);
    }
    return fd;
  }
}
