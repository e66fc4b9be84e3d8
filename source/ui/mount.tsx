import { PassThrough, Writable } from 'node:stream';
import { render } from 'ink';
import { Component, type ReactNode } from 'react';
import type { Explorer } from '../state/explorer.ts';
import { App } from './app.tsx';
import type { Theme } from './theme.ts';

export interface Outlet {
  /** Receives each frame in full. */
  draw(frame: string): void;
  crashed(error: unknown): void;
}

/** Catches errors in rendering. Ink would print them on the screen that is about to be closed. */
class Boundary extends Component<{ outlet: Outlet; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.outlet.crashed(error);
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children;
  }
}

/** Runs Ink on streams of our own, so that it never touches the terminal. Returns a function that sends Ink a key. */
export function mount(explorer: Explorer, theme: Theme, outlet: Outlet): (sequence: string) => void {
  const stdout = new Writable({
    decodeStrings: false,
    write(frame: string, _encoding, done) {
      // Ink also writes here to hide and show the cursor.
      if (!frame.startsWith('\x1b[?')) outlet.draw(frame);
      done();
    },
  });
  Object.defineProperty(stdout, 'columns', { get: () => explorer.shown.size.width });
  const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {}, ref() {}, unref() {} });
  render(
    <Boundary outlet={outlet}>
      <App explorer={explorer} theme={theme} />
    </Boundary>,
    // `debug` makes Ink write every frame whole, with no erasing of its own.
    {
      stdout: stdout as NodeJS.WriteStream,
      stdin: stdin as unknown as NodeJS.ReadStream,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    },
  );
  return (sequence) => void stdin.write(sequence);
}
