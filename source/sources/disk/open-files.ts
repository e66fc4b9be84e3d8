import { closeSync, openSync } from 'node:fs';
import type { OpenFile } from '../../input/bytes.ts';
import { UserError } from '../../util/limits.ts';

/** How many files are kept open. This is well below the 256 descriptors that some systems give a process. */
const MOST_OPEN = 64;

/** Limits the number of open files. The least recently used is closed, and is opened again by its path when needed. */
export class OpenFiles {
  /** The descriptors of the open files, the least recently used first. */
  private readonly open = new Map<OpenFile, number>();

  add(path: string, firstFd: number): OpenFile {
    const touch = (fd = this.open.get(file) ?? reopen(path)): number => this.keep(file, fd);
    const file = {
      get fd() {
        return touch();
      },
    };
    touch(firstFd);
    return file;
  }

  private keep(file: OpenFile, fd: number): number {
    this.open.delete(file);
    for (const [other, oldest] of this.open.set(file, fd)) {
      if (this.open.size <= MOST_OPEN) break;
      closeSync(oldest);
      this.open.delete(other);
    }
    return fd;
  }
}

function reopen(path: string): number {
  try {
    return openSync(path, 'r');
  } catch {
    throw new UserError(`${path} has been moved or removed since it was read`);
  }
}
