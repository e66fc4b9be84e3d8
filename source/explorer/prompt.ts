import { printable } from '../util/printable.ts';
import { cutStart, widthOf } from '../util/width.ts';
import { span, type Row } from './row.ts';

const MOST_CHARACTERS = 500;

/** One line of typed text. */
export class Prompt {
  text = '';

  constructor(
    public label: string,
    private readonly onChange: (text: string) => void = () => {},
  ) {}

  insert(text: string): void {
    this.set(this.text + printable(text));
  }

  /** Returns whether the key edits text. */
  edit(key: string): boolean {
    if (key === 'Backspace') this.set(this.text.replace(/.$/u, ''));
    else if (key === 'Ctrl-w') this.set(this.text.replace(/\S*\s*$/, ''));
    else if (key === 'Ctrl-u') this.set('');
    else if (key === 'Space') this.insert(' ');
    else if (/^.$/u.test(key)) this.insert(key);
    else return false;
    return true;
  }

  row(width: number): Row {
    const text = cutStart(this.text, Math.max(2, width - widthOf(this.label) - 3));
    return [span(` ${this.label} `, 'accent'), span(text, 'strong'), { ...span(' '), isInverse: true }];
  }

  private set(text: string): void {
    this.text = text.slice(0, MOST_CHARACTERS);
    this.onChange(this.text);
  }
}
