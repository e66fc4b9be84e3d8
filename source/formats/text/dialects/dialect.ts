import type { Line } from '../line.ts';
import type { Banner, Message } from '../messages.ts';

/** For a pattern: a host's name, which may have a few spaces in it. A word that ends in a colon is a label. */
export const HOST_NAME = String.raw`[^\s|]{0,255}[^\s|:](?: [^\s|:]{1,99}){0,4}?`;

/** The text of one callback other than the default, which is turned into the default callback's messages. */
export interface Dialect {
  /** The start of any line that only this callback prints. It has no flags, since it is joined with the others. */
  signature: RegExp;
  /** The same for its lines that have a host's name and then a bar. Those are slow to rule out by a pattern. */
  hostSignature?: RegExp;
  /**
   * A few characters that such a line has. Only a line with them is searched for the signature behind a prefix. The
   * test is several times quicker if each choice is at least four characters long, and starts with a rare one.
   */
  clue?: RegExp;
  /** Called at the first such line of a process. `previous` is its latest translator in the same log. */
  start(core: Core, previous: Translator | undefined): Translator;
  /** For a callback whose banners cowsay draws in other words than the default's. */
  bannerOfCow?(words: string): Banner | undefined;
}

/** Is given a process's lines ahead of the default grammar, until the default callback starts a task. */
export interface Translator {
  /** Returns whether it takes the line. It may hold lines back, where only later ones tell what they mean. */
  read(line: Line): boolean;
  /** No more lines will come. */
  end?(): void;
}

/** What the text reader does for a translator. */
export interface Core {
  say(message: Message, line: Line): void;
  /** Reads a line that was held back as the default callback's. */
  pass(line: Line): void;
  /** Whether a line starts any message, and so is no more of a result's raw text. */
  endsFreeText(line: Line): boolean;
}

/** Says what a callback never prints, so that a recap which counts more is not blamed on a cut log. */
export const omits = (omissions: string): Message => ({ kind: 'note', write: (run) => run.update({ omissions }) });
