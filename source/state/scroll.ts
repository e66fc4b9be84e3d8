export type Movement =
  'down' | 'up' | 'halfDown' | 'halfUp' | 'pageDown' | 'pageUp' | 'top' | 'bottom' | 'wheelDown' | 'wheelUp';

const ROWS_PER_NOTCH = 3;

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** How many rows a movement covers in a list of this height. The number is negative for a move up. */
export function rowsMovedBy(movement: Movement, height: number): number {
  const page = Math.max(1, height - 1);
  const half = Math.ceil(page / 2);
  const steps: Record<Movement, number> = {
    down: 1,
    up: -1,
    halfDown: half,
    halfUp: -half,
    pageDown: page,
    pageUp: -page,
    top: -Infinity,
    bottom: Infinity,
    wheelDown: ROWS_PER_NOTCH,
    wheelUp: -ROWS_PER_NOTCH,
  };
  return steps[movement];
}

/**
 * The first visible row of a list that was scrolled to `top` and must show `cursor`. The list scrolls as little as
 * possible, since a scroll rewrites every row. After a jump, the cursor is put in the middle.
 */
export function scrollTo(cursor: number, top: number, count: number, height: number): number {
  const isFar = cursor < top - 1 || cursor > top + height;
  const margin = height > 6 ? 1 : 0;
  const wanted = isFar ? cursor - Math.floor(height / 2) : clamp(top, cursor - height + 1 + margin, cursor - margin);
  return clamp(wanted, 0, Math.max(0, count - height));
}
