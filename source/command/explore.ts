import { once } from 'node:events';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { runAt } from '../analysis/choice.ts';
import type { Loader } from '../load.ts';
import type { Keeper } from '../recorder/keeper.ts';
import { CommandLender } from '../recorder/lender.ts';
import type { Signals } from '../recorder/signals.ts';
import { Explorer, type TerminalControls } from '../state/explorer.ts';
import type { Start, Writer } from '../state/state.ts';
import { copy } from '../terminal/clipboard.ts';
import type { Relay } from '../terminal/relay.ts';
import { PipeLender, type Lender } from '../terminal/lender.ts';
import { Terminal } from '../terminal/terminal.ts';
import { dieBy, type Interruptions } from './exit.ts';
import { limitGarbage, saveCode } from './engine.ts';
import type { Options } from './options.ts';

/**
 * How long to wait before the first frame. Waiting lets a small log appear complete, and lets a wrong input be refused
 * without a flash of the screen. `beforePassingOn` is the wait before a pipe's early output is shown.
 */
const WAIT_MILLISECONDS = { small: 180, pipe: 30, withoutRun: 400, beforePassingOn: 100 };

/** A log is small if this share of it had been read when its first run showed. */
const SHARE_OF_SMALL = 0.04;

/**
 * From this size on, a log's last run is read first. A smaller log is read whole in about the time that the first
 * screen takes.
 */
const HUGE_BYTES = 16_000_000;

/** When to save the code cache: after the start is over, but before V8 drops the code that only the start runs. */
const SAVE_CODE_AFTER_MILLISECONDS = 1000;

const FATAL_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGQUIT'] as const;

type StartOptions = Start & Pick<Options, 'isAscii'>;

/** What differs between exploring a log and exploring the command of `playbill run`. */
interface Session {
  terminal: Terminal;
  loading: Promise<unknown>;
  lender: Lender | null;
  writer(): Writer | null;
  interrupt?(): void;
  /** When this resolves, the session ends as if the user had quit. */
  until?: Promise<unknown>;
}

/** Runs the explorer until the user quits. However that ends, the terminal is left as it was. */
export async function explore(
  loader: Loader,
  options: Options,
  relay: Relay | null,
  interruptions: Interruptions,
): Promise<void> {
  const isPipeOpen = () => relay?.isOpen ?? false;
  const terminal = new Terminal(isPipeOpen, interruptions.hangUp);
  // Load Ink before reading the rest of a huge log. Reading would otherwise run between Ink's steps and delay the first
  // screen.
  loader.beforeRest = loadInk;
  if (options.run === null && !options.query?.runs) loader.hugeBytes = HUGE_BYTES;
  const loading = loader.load().then(() => checkChoice(loader, options));
  await interruptions.unlessInterrupted(Promise.race([loading, waitUntilWorthShowing(loader, relay)]));
  relay?.passTo(null);
  const lender = relay && new PipeLender(terminal, relay);
  restoreOnSignals(terminal, isPipeOpen);
  await runSession(loader, options, interruptions, {
    terminal,
    loading,
    lender,
    writer: () => (isPipeOpen() ? 'pipe' : null),
  });
}

/**
 * Runs the explorer for `playbill run`. The command keeps the terminal until a play has started. If no play starts, the
 * explorer never opens.
 */
export async function exploreCommand(
  loader: Loader,
  options: StartOptions,
  keeper: Keeper,
  signals: Signals,
  interruptions: Interruptions,
): Promise<void> {
  const loading = loader.load();
  void keeper.ended.then(() => loader.finish()).catch(() => {});
  // Close the explorer if output cannot be saved, because it shows only what is in the recording. Close it on a signal
  // too, because the user then wants the run to end.
  const until = Promise.race([once(keeper, 'unsaved'), signals.received]);
  const hasPlay = () => loader.store.runs.some(({ plays }) => plays.length > 0);
  const started = new Promise<boolean>((resolve) => {
    const check = () => hasPlay() && keeper.question === null && resolve(true);
    loader.subscribe(check);
    keeper.on('answered', check);
    // If the recording cannot be read, the closing summary gives the reason.
    loading.then(hasPlay, () => false).then(resolve, () => {});
    void until.then(() => resolve(false));
  });
  if (!(await interruptions.unlessInterrupted(started))) return;
  await keeper.request('hide');
  const terminal = new Terminal(() => false, interruptions.hangUp);
  signals.isEditing = () => terminal.isEditing;
  const running = () => (keeper.question === null ? 'command' : { question: keeper.question });
  for (const message of ['asking', 'answered'] as const) keeper.on(message, () => loader.changed());
  await runSession(loader, options, interruptions, {
    terminal,
    loading,
    until,
    lender: new CommandLender(terminal, keeper),
    writer: () => (keeper.isRunning ? running() : null),
    interrupt: () => void keeper.request('interrupt'),
  });
}

async function runSession(
  loader: Loader,
  options: StartOptions,
  interruptions: Interruptions,
  session: Session,
): Promise<void> {
  const { terminal, lender } = session;
  let explorer: Explorer | undefined;
  process.on('exit', () => terminal.restore());
  process.on('SIGCONT', () => {
    terminal.retake();
    // The window may have been resized while playbill was stopped, and Node reads its size only on this signal.
    process.kill(process.pid, 'SIGWINCH');
  });
  process.on('SIGHUP', interruptions.hangUp);
  try {
    const over = new Promise<void>((quit, crashed) => {
      session.loading.catch(crashed);
      void session.until?.then(() => quit());
      const controls: TerminalControls = {
        quit,
        copy,
        edit: (path, line) => terminal.edit(path, line).finally(() => lender?.lendIfAsked()),
        writer: () => session.writer(),
        interrupt: () => session.interrupt?.(),
        redraw: () => terminal.redraw(),
        suspend: () => suspend(terminal),
        lendTerminal: () => lender?.lend(),
        setMouse: (isOn) => terminal.setMouse(isOn),
        waitingKey: () => terminal.keyboard.waitingKey,
      };
      explorer = new Explorer(loader, controls, options, terminal.size);
      show(explorer, terminal, options, crashed).then(() => lender?.lendIfAsked(), crashed);
    });
    await interruptions.unlessInterrupted(over);
  } finally {
    process.off('SIGHUP', interruptions.hangUp);
    explorer?.stop();
    lender?.end();
    terminal.close();
  }
  saveCode('explorer');
}

async function show(
  explorer: Explorer,
  terminal: Terminal,
  { isAscii }: StartOptions,
  crashed: (error: unknown) => void,
): Promise<void> {
  process.stdout.on('resize', () => {
    terminal.resized();
    explorer.dispatch({ type: 'resized', size: terminal.size });
  });
  const { mount } = await loadInk();
  // Change V8's flag only after Ink has loaded, because Node's own modules load more slowly afterwards.
  limitGarbage();
  // Wait one turn of the event loop, so that the first frame has the selected result's body.
  await nextTurn();
  const theme = { isAscii, hasColour: !process.env.NO_COLOR };
  const sendKey = mount(explorer, theme, { draw: (frame) => terminal.draw(frame), crashed });
  terminal.take();
  terminal.keyboard.listen({
    key: sendKey,
    paste: (text) => explorer.dispatch({ type: 'editText', edit: 'insert', text }),
  });
  setTimeout(saveCode, SAVE_CODE_AFTER_MILLISECONDS, 'explorer').unref();
}

function loadInk() {
  // Ink draws nothing if one of these variables is set.
  delete process.env.CI;
  delete process.env.CONTINUOUS_INTEGRATION;
  return import('../ui/mount.tsx');
}

/** Throws if the input lacks the runs that the flags choose. A followed input may still get them. */
function checkChoice({ store, follows }: Loader, { run, query }: Options): void {
  if (follows) return;
  runAt(store, run);
  query?.runs?.(store);
}

/**
 * Waits until it is time to open the explorer. A piped playbook keeps the terminal, for its passwords and prompts,
 * until its first play starts.
 */
async function waitUntilWorthShowing(loader: Loader, relay: Relay | null): Promise<void> {
  const hasStarted = () => (loader.lastRun ?? loader.store).runs.some((run) => !relay || run.plays.length > 0);
  const started = new Promise<void>((resolve) =>
    loader.subscribe(() => (hasStarted() || loader.state === 'waiting') && resolve()),
  );
  const passOn = setTimeout(
    () => relay?.isOpen && relay.passTo(process.stdout, Infinity),
    WAIT_MILLISECONDS.beforePassingOn,
  );
  await Promise.race([started, relay ? started : delay(WAIT_MILLISECONDS.withoutRun)]);
  clearTimeout(passOn);
  relay?.passTo(null);
  if (loader.progress === null) await delay(WAIT_MILLISECONDS.pipe);
  else if (loader.state === 'reading' && loader.progress > SHARE_OF_SMALL && !loader.follows)
    await delay(WAIT_MILLISECONDS.small);
}

function suspend(terminal: Terminal): void {
  terminal.restore();
  // Stop the whole process group, as the terminal would, because our parent may be npx or a script. The call returns
  // when the group is continued.
  process.kill(0, 'SIGTSTP');
  setTimeout(() => terminal.take());
}

function restoreOnSignals(terminal: Terminal, isPlaybookRunning: () => boolean): void {
  for (const signal of FATAL_SIGNALS) {
    const die = () => {
      // Ctrl-c has also reached the piped playbook, so wait for the playbook to end.
      if (signal === 'SIGINT' && isPlaybookRunning()) return;
      // While the editor runs, Ctrl-c and Ctrl-\ are meant for it.
      if ((signal === 'SIGINT' || signal === 'SIGQUIT') && terminal.isEditing) return;
      terminal.restore();
      dieBy(signal);
    };
    process.on(signal, die);
  }
}
