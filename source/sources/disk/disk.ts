import { createReadStream, fstatSync, openSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Loading } from '../../formats/format.ts';
import { streamInput, type Input } from '../../input/input.ts';
import type { Source } from '../source.ts';
import { refuseMangledName } from './file-name.ts';
import { diskFolder, isFolder } from './folder.ts';
import { fileInput } from './log-file.ts';
import { OpenFiles } from './open-files.ts';
import { FileWatcher } from './watcher.ts';

/** The source for a file, a folder, or a named pipe such as `<(command)` gives. */
export class Disk implements Source {
  private readonly files = new OpenFiles();

  recognises(): boolean {
    return true;
  }

  async read(path: string, loading: Loading): Promise<void> {
    if (isFolder(path)) return loading.readFolder(diskFolder(path, (each) => this.open(each)));
    if (!loading.follows) return loading.readInput(this.open(path));
    while (!loading.enough.aborted) {
      const watcher = new FileWatcher(path, loading.enough, () => loading.caughtUp());
      await loading.readInput(this.open(path, watcher)).finally(() => watcher.end(watcher.ending));
      if (!watcher.ending) break;
      loading.notice = `The file was ${watcher.ending}; reading it from its start.`;
    }
  }

  private open(path: string, watcher?: FileWatcher): Input {
    refuseMangledName(path);
    const fd = openSync(path, 'r');
    const stats = fstatSync(fd);
    // A followed file must stay open, since after a rotation its path names another file.
    if (stats.isFile()) return fileInput(path, watcher ? { fd } : this.files.add(path, fd), watcher);
    return streamInput(path, stats.isFIFO() ? new Socket({ fd, writable: false }) : createReadStream('', { fd }));
  }
}
