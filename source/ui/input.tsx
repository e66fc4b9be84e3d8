import { useInput, type Key } from 'ink';
import { useCallback, useEffect, useRef, useState, type ReactNode } from 'react';
import type { Action } from '../state/actions.ts';
import type { Explorer } from '../state/explorer.ts';
import { meaningOfKey } from '../state/typing.ts';
import { TranslateContext, type Translate } from './hooks/use-key-actions.ts';
import { MouseContext, type MouseListener } from './hooks/use-mouse.ts';
import { keyName, mouseEvent } from './key-name.ts';

interface Props {
  explorer: Explorer;
  queuedAction: Action | null;
  children: ReactNode;
}

/** Turns keys into actions, and hands the mouse to the components that listen for it. */
export function Input({ explorer, queuedAction, children }: Props): ReactNode {
  const translateRef = useRef<Translate>(null);
  const [mouseListeners] = useState(() => new Set<MouseListener>());
  const translated = useCallback((action: Action) => translateRef.current?.(action) ?? [action], []);

  const onInput = useCallback(
    (input: string, key: Key) => {
      const mouse = mouseEvent(input);
      const name = keyName(input, key);
      explorer.catchUpIfBehind();
      if (mouse && explorer.state.hasMouse) {
        explorer.dispatch({ type: 'keyPressed', key: 'Mouse', chord: '' });
        for (const listener of mouseListeners) listener(mouse);
      } else if (name !== undefined) {
        const { action, chord } = meaningOfKey(explorer.state, name);
        explorer.dispatch({ type: 'keyPressed', key: name, chord }, ...(action ? translated(action) : []));
      } else if (mouse === undefined) explorer.dispatch({ type: 'editText', edit: 'insert', text: input });
    },
    [explorer, mouseListeners, translated],
  );

  // A command from the `:` menu waits until the view below is drawn again, and is then handled as its key would be.
  useEffect(() => {
    if (queuedAction) explorer.dispatch({ type: 'dequeue' }, ...translated(queuedAction));
  }, [explorer, queuedAction, translated]);

  return (
    <TranslateContext value={translateRef}>
      <MouseContext value={mouseListeners}>
        <KeyListener onInput={onInput} />
        {children}
      </MouseContext>
    </TranslateContext>
  );
}

/** Listens for keys. This component is rendered before the screen, so that it gets each key before a menu does. */
function KeyListener({ onInput }: { onInput: (input: string, key: Key) => void }): ReactNode {
  useInput(onInput);
  return null;
}
