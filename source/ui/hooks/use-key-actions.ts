import { createContext, use, useLayoutEffect, type RefObject } from 'react';
import type { Action } from '../../state/actions.ts';

/** Replaces a key's action with the actions that it means in the current view. Undefined leaves it unchanged. */
export type Translate = (action: Action) => Action[] | undefined;

export const TranslateContext = createContext<RefObject<Translate | null>>({ current: null });

/** Lets the view on the screen add what only it knows, such as the row under its cursor, to the action of a key. */
export function useKeyActions(translate: Translate): void {
  const translateRef = use(TranslateContext);
  useLayoutEffect(() => {
    translateRef.current = translate;
    return () => {
      translateRef.current = null;
    };
  });
}
