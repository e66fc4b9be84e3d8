import { Transform } from 'ink';
import { createContext, memo, use, type ReactNode } from 'react';
import type { Row } from '../explorer/row.ts';
import { paint, type Theme } from './paint.ts';

export const ThemeContext = createContext<Theme>({ hasColour: true, isAscii: false });

/** Ink measures and caches every text that it is given, for ever. It gets one blank, and the row only as it is written. */
const Painted = memo(function Painted({ text }: { text: string }) {
  return <Transform transform={() => text}> </Transform>;
});

/** One row, already cut to its width. */
export function Line({ row }: { row: Row }): ReactNode {
  return <Painted text={paint(row, use(ThemeContext))} />;
}
