import type { PrintedError, Run, Warning } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { classify } from '../text/grammar.ts';
import { bareLine, type Block, type Line } from '../text/line.ts';
import { errorLines, tracebackLines, warningLines } from '../text/message-blocks.ts';

/** Reads warnings and errors as they come. ansible-runner has them only as text, often with one line in each event. */
export class PrintedText {
  private block: Block | undefined;
  private isUnderWarning = false;

  constructor(private readonly run: Run) {}

  read(text: string, task: Task | null): void {
    const line = bareLine(text);
    if (this.block && !this.block.next(line).done) return;
    this.block = this.start(line, task);
    this.block?.next();
  }

  /** Ends the current message, because an event of another kind has come. */
  endMessage(): void {
    this.block?.return();
    this.block = undefined;
    this.isUnderWarning = false;
  }

  private start(line: Line, task: Task | null): Block | undefined {
    const { run } = this;
    const message = classify(line.text);
    if (message && message.kind !== 'traceback') this.isUnderWarning = message.kind === 'warning';
    switch (message?.kind) {
      case 'warning': {
        const warning: Warning = { kind: message.level, text: message.text, line: null, task };
        run.addWarning(warning);
        return warningLines(line, message.text, (text) => run.amend(warning, { text }));
      }
      case 'error': {
        const error: PrintedError = { text: message.text, line: null, task, isFatal: message.isFatal, doubt: null };
        run.addError(error);
        return errorLines(line, message.text, (text) => run.amend(error, { text }));
      }
      case 'traceback':
        return tracebackLines(line, this.isUnderWarning, (text) =>
          run.addError({ text, line: null, task, isFatal: true, doubt: null }),
        );
      case 'exception':
        return message.isTraceback ? errorLines(line, '', () => {}) : undefined;
      case 'version':
        run.setDetail('Ansible', message.version);
        return undefined;
      case 'retry-notice':
        run.update({ hasRetryNotice: true });
        return undefined;
      default:
        return undefined;
    }
  }
}
