import { closeSync, openSync } from 'node:fs';
import type { OpenFile } from '../../input/bytes.ts';
import { UserError } from '../../util/limits.ts';

/** Well below the 256 descriptors that some systems give a process. */
const MOST_OPEN = 64;

/** Files that are closed when many others are in use, and are opened again by their paths. */
export class OpenFiles {
  /** The one that was used longest ago comes first. */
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
