import { Box } from 'ink';
import { Fragment, type ReactNode } from 'react';
import { keyOf, type BindingName } from '../../state/keys.ts';
import { questionOf } from '../../state/settle.ts';
import type { State } from '../../state/state.ts';
import { INTERRUPT_CHORD, typedText } from '../../state/typing.ts';
import { topView } from '../../state/views.ts';
import { wrap } from '../../util/width.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { fittingParts } from './fit.ts';
import { Line } from './line.tsx';
import { Prompt } from './prompt.tsx';
import { shownText, Span } from './span.tsx';

/** A key or a pair of keys, with its label in the footer. False is a hint that does not apply. */
export type Hint = readonly [BindingName | readonly BindingName[], string] | false;

interface Props {
  /** The hints for the selected row. In a narrow window these are dropped first, from the right. */
  hints: Hint[];
  /** The hints that come first, and are always in the same places. */
  core?: Hint[];
  /** The hints that come last. They are dropped only after all of `hints`. */
  trailing?: Hint[];
}

const IN_A_VIEW: Hint[] = [
  ['back', 'back'],
  ['help', 'help'],
];

export const markHint = ({ marked }: State): Hint => ['mark', marked ? 'compare with marked' : 'mark to compare'];

const AFTER_Y: Hint[] = [
  ['copyValue', 'the value'],
  ['copyPath', 'its jq path'],
  ['copyResult', 'result as JSON'],
  ['copyLimit', 'how to run again'],
];

/** The screen's last line: a question, the text being typed, a message, or else the hints for the keys. */
export function Footer({ hints, core, trailing = IN_A_VIEW }: Props): ReactNode {
  const state = useExplorer();
  const { width } = state.size;
  if (state.chord === INTERRUPT_CHORD) {
    return (
      <Line>
        <Span tone="failed" maxWidth={width}>
          {' Interrupt the command? Press y or Ctrl-c for yes, or any other key for no.'}
        </Span>
      </Line>
    );
  }
  if (state.settling) return <Message text={questionOf(state.settling)} width={width} />;
  if (state.findPrompt !== null) {
    const label = topView(state)?.kind === 'rawLog' ? 'find in the log:' : 'find in this text:';
    return <Prompt label={label} text={state.findPrompt} width={width} />;
  }
  if (state.message) return <Message text={state.message} width={width} />;
  if (state.chord) return <Hints hints={AFTER_Y} trailing={[]} width={width} />;
  return (
    <Hints
      core={core}
      hints={hints}
      trailing={typedText(state) === null ? trailing : [['back', 'cancel']]}
      width={width}
    />
  );
}

const MOST_MESSAGE_LINES = 5;

/** A message in the footer. A long one grows upwards over the panes, so that it can be read and no pane moves. */
function Message({ text, width }: { text: string; width: number }): ReactNode {
  const lines = wrap(shownText(text), width - 1);
  if (lines.length > MOST_MESSAGE_LINES) lines.push(lines.splice(MOST_MESSAGE_LINES - 1).join(' '));
  return (
    <Box height={1} flexShrink={0}>
      <Box position="absolute" marginTop={1 - lines.length} flexDirection="column">
        {lines.map((line, index) => (
          <Line key={index}>
            <Span tone="strong" width={width}>{` ${line}`}</Span>
          </Line>
        ))}
      </Box>
    </Box>
  );
}

export function Hints({ core = [], hints, trailing = [], width }: Props & { width: number }): ReactNode {
  const partsOf = (all: Hint[], rank: number) =>
    all
      .filter((hint) => hint !== false)
      .map(([names, label]) => ({ key: [names].flat().map(keyOf).join(' '), label, rank: names === 'help' ? 0 : rank }))
      .map((part) => ({ ...part, text: `${part.key} ${part.label}` }));
  return (
    <Line>
      {fittingParts([...partsOf(core, 1), ...partsOf(hints, 3), ...partsOf(trailing, 2)], width).map(
        ({ key, label }, index) => (
          <Fragment key={key}>
            {index === 0 ? ' ' : '  '}
            <Span tone="strong">{key}</Span>
            <Span tone="dim">{` ${label}`}</Span>
          </Fragment>
        ),
      )}
    </Line>
  );
}
