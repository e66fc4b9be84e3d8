import { widthOf } from '../../util/width.ts';
import { shownText } from './span.tsx';

const GAP = 2;

/** The parts of a line that fit, allowing for a gap between them. Parts with a higher rank are dropped first. */
export function fittingParts<Part extends { text: string; rank: number }>(parts: Part[], width: number): Part[] {
  const kept = parts.filter(({ text }) => text !== '');
  const neededWidth = () => kept.reduce((sum, { text }) => sum + widthOf(shownText(text)) + GAP, 1 - GAP);
  while (kept.length > 1 && neededWidth() > width) {
    const highest = Math.max(...kept.map(({ rank }) => rank));
    kept.splice(
      kept.findLastIndex(({ rank }) => rank === highest),
      1,
    );
  }
  return kept;
}

/** The greatest width of a row. In a wider one, the remark on the right is hard to match with the name on the left. */
export const WIDEST_ROW = 110;

/** A row's remark is dropped if it would leave fewer columns than this for the main text. */
const LEAST_MAIN_WIDTH = 12;

/**
 * Divides a row between its main text and a remark on the right. The returned remark has a leading space, or is empty
 * if it does not fit.
 */
export function shareRow(width: number, remark: string): { mainWidth: number; remark: string } {
  const shown = remark === '' ? '' : ` ${shownText(remark)}`;
  const mainWidth = width - widthOf(shown);
  return mainWidth >= LEAST_MAIN_WIDTH ? { mainWidth, remark: shown } : { mainWidth: width, remark: '' };
}

/** Divides a width among texts. A text that needs less than an equal share gets all that it needs. */
export function shareWidth(needs: readonly number[], width: number): number[] {
  let most = Math.max(0, width);
  while (most > 1 && needs.reduce((sum, need) => sum + Math.min(need, most), 0) > width) most--;
  return needs.map((need) => Math.min(need, most));
}
