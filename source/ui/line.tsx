import { Transform } from 'ink';
import { createContext, memo, use, type ReactNode } from 'react';
import { rowWidth, type Row } from '../explorer/row.ts';
import { paint, type Theme } from './paint.ts';
import type { StandIns } from './stand-ins.ts';

export const ThemeContext = createContext<Theme>({ hasColour: true, isAscii: false });

/** Without them, Ink's frames hold the text itself. */
export const StandInsContext = createContext<StandIns | null>(null);

/** Ink measures and caches every text that it is given, for ever. It gets one blank, and the row only as it is written. */
const Painted = memo(function Painted({ text, width }: { text: string; width: number }) {
  const standIns = use(StandInsContext);
  return <Transform transform={() => standIns?.add(text, width) ?? text}> </Transform>;
});

/** One row, already cut to its width. */
export function Line({ row }: { row: Row }): ReactNode {
  return <Painted text={paint(row, use(ThemeContext))} width={rowWidth(row)} />;
}
