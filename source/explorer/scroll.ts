import type { Action } from './keys.ts';

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** How many rows an action moves by in a list this high, if it is a movement. */
export function stepOf(action: Action, height: number): number | undefined {
  const page = Math.max(1, height - 1);
  const half = Math.ceil(page / 2);
  const steps: Partial<Record<Action, number>> = {
    down: 1,
    up: -1,
    halfDown: half,
    halfUp: -half,
    pageDown: page,
    pageUp: -page,
    top: -Infinity,
    bottom: Infinity,
  };
  return steps[action];
}

/** The visible stretch of a list. It moves only when it must, since a scroll rewrites every row. */
export class Scroll {
  top = 0;

  /** Returns the index of the first visible row. After a jump, the cursor is put in the middle. */
  reveal(index: number, count: number, height: number): number {
    const isFar = index < this.top - 1 || index > this.top + height;
    const margin = height > 6 ? 1 : 0;
    const wanted = isFar
      ? index - Math.floor(height / 2)
      : clamp(this.top, index - height + 1 + margin, index - margin);
    return (this.top = clamp(wanted, 0, Math.max(0, count - height)));
  }

  visible<T, R>(list: readonly T[], index: number, height: number, draw: (item: T, isSelected: boolean) => R): R[] {
    const top = this.reveal(index, list.length, height);
    return list.slice(top, top + height).map((item, offset) => draw(item, top + offset === index));
  }
}
