import { widthOf } from '../../util/width.ts';
import { shownText } from './span.tsx';

const GAP = 2;

/** The parts of a line that fit, with a gap before each but the first. Those of a higher rank give way first. */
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

/** Further apart than this, a remark is hard to match with its name. */
export const WIDEST_ROW = 110;

/** The least that a row's main text keeps before a remark on its right gives way. */
const LEAST_MAIN_WIDTH = 12;

/** Shares a row between its main text and a remark on the right. The remark comes back with a space before it, or empty. */
export function shareRow(width: number, remark: string): { mainWidth: number; remark: string } {
  const shown = remark === '' ? '' : ` ${shownText(remark)}`;
  const mainWidth = width - widthOf(shown);
  return mainWidth >= LEAST_MAIN_WIDTH ? { mainWidth, remark: shown } : { mainWidth: width, remark: '' };
}

/** Shares a width among texts. Those that need less than an equal share get all that they need. */
export function shareWidth(needs: readonly number[], width: number): number[] {
  let most = Math.max(0, width);
  while (most > 1 && needs.reduce((sum, need) => sum + Math.min(need, most), 0) > width) most--;
  return needs.map((need) => Math.min(need, most));
}
