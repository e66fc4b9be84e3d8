import { converted, type Unpacker } from './unpacker.ts';

const PAGE = /^\ufeff?\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^]*?-->\s*)?<(?:!doctype html|html[\s>])/i;

const UNSEEN = new Set(['title', 'script', 'style', 'template']);
const BLOCKS = new Set(
  'address article body div footer h1 h2 h3 h4 h5 h6 header li nav p pre section table tr ul'.split(' '),
);

/** Extracts the text of a console page that was saved from a browser. */
export const html: Unpacker = {
  recognises: (head) => PAGE.test(head.toString('utf8', 0, 2000)),

  unpack: (input) => ({
    ...converted(input, async function* (chunks) {
      const { Parser } = await import('htmlparser2');
      const page = new PageText();
      const parser = new Parser(page);
      const decoder = new TextDecoder();
      for await (const chunk of chunks) {
        parser.write(decoder.decode(chunk, { stream: true }));
        yield page.take();
      }
      parser.end(decoder.decode());
      page.onclosetag('body');
      yield page.take();
    }),
    hasDerivedLines: true,
  }),
};

/** Builds the text from the parser's events. A line ends at each line break in the text, and after each block. */
class PageText {
  private text = '';
  private isInLine = false;
  private unseen = 0;
  private preformatted = 0;
  /**
   * The white space since the last tag, or null after other text. Outside `pre`, it is only layout if it has a newline.
   */
  private blanks: string | null = '';

  onopentagname(name: string): void {
    this.onTag(name, 1);
    if (name === 'br') this.add('\n');
    if (name === 'td' && this.isInLine) this.add(' ');
  }

  onclosetag(name: string): void {
    this.onTag(name, -1);
  }

  ontext(text: string): void {
    if (this.unseen > 0) return;
    if (this.blanks !== null && this.preformatted === 0 && /^[ \t\r\n]*$/.test(text)) this.blanks += text;
    else {
      this.add((this.blanks ?? '') + text.replaceAll('\u00a0', ' '));
      this.blanks = null;
    }
  }

  take(): Buffer {
    const { text } = this;
    this.text = '';
    return Buffer.from(text);
  }

  private onTag(name: string, depthChange: 1 | -1): void {
    // A line break between two coloured spans belongs to the log.
    if (this.blanks) this.add(this.blanks.includes('\n') ? (this.isInLine ? '\n' : '') : this.blanks);
    this.blanks = '';
    if (UNSEEN.has(name)) this.unseen += depthChange;
    if (name === 'pre') this.preformatted += depthChange;
    if (BLOCKS.has(name) && this.isInLine) this.add('\n');
  }

  private add(text: string): void {
    this.text += text;
    if (text !== '') this.isInLine = !text.endsWith('\n');
  }
}
