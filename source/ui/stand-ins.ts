/**
 * Ink takes each character of each frame apart, which is nine tenths of the time that a key takes. So it is given a
 * row's number to lay out in the row's place, and the row itself goes into the finished frame.
 */
export class StandIns {
  private rows: { text: string; width: number }[] = [];

  /** Ink asks for every row of a frame just before it writes that frame. */
  add(text: string, width: number): string {
    return String(this.rows.push({ text, width }) - 1);
  }

  expand(frame: string): string {
    const { rows } = this;
    this.rows = [];
    return frame.replace(/(\d+) */g, (place, index: string) => {
      const { text = '', width = 0 } = rows[Number(index)] ?? {};
      return text + ' '.repeat(Math.max(0, place.length - width));
    });
  }
}
