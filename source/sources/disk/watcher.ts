import { statSync, unwatchFile, watchFile } from 'node:fs';
import { refuseMangledName } from './file-name.ts';

/** How often the file is checked. Polling with stat also works on network file systems, and notices a rename. */
const POLL_MILLISECONDS = 200;

/** Waits for a followed file to change. */
export class FileWatcher {
  /** Why following ended. Null while the file is being followed, and if following was stopped from outside. */
  ending: 'truncated' | 'rotated' | null = null;
  private readonly inode: number;
  private isOver = false;
  private hasChanged = false;
  private wake = () => {};

  constructor(
    private readonly path: string,
    private readonly enough: AbortSignal,
    private readonly onCaughtUp: () => void,
  ) {
    refuseMangledName(path);
    this.inode = statSync(path).ino;
    enough.addEventListener('abort', this.onEnough);
    watchFile(path, { interval: POLL_MILLISECONDS }, this.onChange);
    // The watcher takes its first look a moment from now, and would miss a write before it.
    setTimeout(this.onChange, POLL_MILLISECONDS).unref();
  }

  /** Resolves with true when the file is worth another read, and with false when it never will be. */
  async changes(): Promise<boolean> {
    if (this.isOver) return false;
    this.onCaughtUp();
    if (!this.hasChanged) await new Promise<void>((resolve) => (this.wake = resolve));
    this.hasChanged = false;
    const inode = statSync(this.path, { throwIfNoEntry: false })?.ino ?? this.inode;
    // After a rotation there is still one more read, for what was written just before the rename.
    if (inode !== this.inode) this.end('rotated');
    return true;
  }

  end(ending: FileWatcher['ending'] = null): void {
    this.ending = ending;
    this.isOver = true;
    unwatchFile(this.path, this.onChange);
    this.enough.removeEventListener('abort', this.onEnough);
    this.wake();
  }

  private readonly onEnough = () => this.end();

  private readonly onChange = () => {
    this.hasChanged = true;
    this.wake();
  };
}
