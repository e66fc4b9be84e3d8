import type { Line } from '../line.ts';
import type { Banner, Message } from '../messages.ts';

/** A pattern for a host's name, which may contain a few spaces. A word that ends in a colon is a label, not a host. */
export const HOST_NAME = String.raw`[^\s|]{0,255}[^\s|:](?: [^\s|:]{1,99}){0,4}?`;

/** The text format of a callback other than the default. Its lines are translated into the default's messages. */
export interface Dialect {
  /** Matches the start of a line that only this callback prints. It must have no flags, since all are joined. */
  signature: RegExp;
  /** A second signature, for lines that start with `host | `. It is slow, so it is kept apart from `signature`. */
  hostSignature?: RegExp;
  /**
   * A few characters that a line with the signature contains. Only such lines are searched for the signature behind a
   * prefix. The test is several times quicker if each alternative has at least four characters and starts with a rare
   * one.
   */
  clue?: RegExp;
  /**
   * Makes a translator at a process's first line with the signature. `previous` is this dialect's latest translator in
   * the same log.
   */
  start(sink: MessageSink, previous: Translator | undefined): Translator;
  /** Parses the words in cowsay's speech bubble, if this callback words its banners differently from the default. */
  bannerOfCow?(words: string): Banner | undefined;
}

/** Reads one dialect. It gets a process's lines before the default grammar does, until that grammar starts a task. */
export interface Translator {
  /** Returns whether it took the line. A translator may hold lines back until later ones show what they mean. */
  read(line: Line): boolean;
  /** Called when no more lines will come, so that any held lines can be passed on. */
  end?(): void;
}

/** Where a translator sends its output. The text reader implements this. */
export interface MessageSink {
  emit(message: Message, line: Line): void;
  /** Reads a line that was held back as the default callback's. */
  readAsDefault(line: Line): void;
  /** Whether a line ends a result's raw text, for example because it starts another message. */
  endsFreeText(line: Line): boolean;
}

/**
 * A message that records what a callback never prints. If the recap counts more results than the log shows, the
 * difference is then not blamed on a truncated log.
 */
export const omits = (omissions: string): Message => ({ kind: 'note', write: (run) => run.update({ omissions }) });
