import { Box } from 'ink';
import type { ReactNode } from 'react';
import { bodySize, viewSize } from '../../state/notices.ts';
import { gutterWidth, logLinesOf, visibleRows } from '../../state/raw-log/rows.ts';
import { clamp } from '../../state/scroll.ts';
import type { RawLogView, Size } from '../../state/state.ts';
import type { Tone, TonedText } from '../../state/tone.ts';
import { UserError } from '../../util/limits.ts';
import { skip } from '../../util/width.ts';
import { literalPattern } from '../../util/words.ts';
import { useDispatch, useExplorer } from '../hooks/use-explorer.ts';
import { useMouse } from '../hooks/use-mouse.ts';
import { Footer, markHint } from '../parts/footer.tsx';
import { Pane } from '../parts/pane.tsx';
import { markMatches, StyledLine } from '../parts/styled-line.tsx';

/** The patterns that colour a line. Only the status words are coloured, since the rest can be a screenful of JSON. */
const TONES: [RegExp, Tone][] = [
  [/(?:fatal|failed): \[[^\]]*\]?(?:: [A-Z]+!)?|ERROR(?:!|\]:)/, 'error'],
  [/(?:PLAY|TASK|HANDLER) (?:\[|RECAP).*/, 'strong'],
  [/changed: \[[^\]]*\]?/, 'changed'],
  [/WARNING\]:/, 'warning'],
];

function labelOf(line: string): { tone: Tone; end: number } {
  for (const [sign, tone] of TONES) {
    const match = sign.exec(line.slice(0, 150));
    if (match) return { tone, end: match.index + match[0].length };
  }
  return { tone: 'plain', end: 0 };
}

/** The raw log (`r`), which shows every line of the input, whether or not Ansible printed it. */
export function RawLog({ view }: { view: RawLogView }): ReactNode {
  const state = useExplorer();
  const dispatch = useDispatch();
  const size = viewSize(state);
  const boxRef = useMouse(({ kind, y }) =>
    dispatch(kind === 'click' ? { type: 'clickText', index: y } : { type: 'move', movement: kind }),
  );
  return (
    <>
      <Pane
        slot={{ ...bodySize(state), border: 'rule' }}
        isFocused
        title="Raw log"
        detail={` · line ${view.cursor.line} of ${view.log.lineCount}`}
      >
        <Box ref={boxRef} flexDirection="column" height={size.height}>
          {rowsOrProblem(view, size).map((pieces, index) => (
            <StyledLine key={index} pieces={pieces} width={size.width} />
          ))}
        </Box>
      </Pane>
      <Footer
        hints={[
          ['open', 'go to its result'],
          ['find', 'find'],
          ['wrap', view.wraps ? 'stop wrapping' : 'wrap'],
          ['copyValue', 'copy'],
          markHint(state),
        ]}
      />
    </>
  );
}

/** The visible rows, or an error. The lines are read from the input again, and it may have been overwritten. */
function rowsOrProblem(view: RawLogView, size: Size): TonedText[][] {
  try {
    return rowsOf(view, size);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [[{ text: ` Cannot show the log: ${error.message}`, tone: 'dim' }]];
  }
}

function rowsOf(view: RawLogView, size: Size): TonedText[][] {
  const lines = logLinesOf(view, size);
  const { places, cursor } = visibleRows(view, size);
  const pattern = view.typed === null ? null : literalPattern(view.typed);
  return places.map(({ line, row }, index) => {
    const { text, starts } = lines.line(line);
    const start = view.wraps ? (starts[row] ?? 0) : text.length - skip(text, view.column).length;
    const label = labelOf(text);
    const end = starts[row + 1] ?? text.length;
    const middle = clamp(label.end, start, end);
    const number = row === 0 || index === 0 ? `${line} ` : '';
    return [
      { text: index === cursor ? '›' : ' ', tone: 'accent' },
      { text: number.padStart(gutterWidth(view.log) - 1), tone: line === view.cursor.line ? 'accent' : 'dim' },
      ...markMatches({ text, tone: label.tone }, pattern, start, middle),
      ...markMatches({ text, tone: 'plain' }, pattern, middle, end),
    ];
  });
}
