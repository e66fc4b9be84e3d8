import { createContext, use, useLayoutEffect, type RefObject } from 'react';
import type { Action } from '../../state/actions.ts';

/** Gives the actions that a key's action stands for here, or undefined to leave it as it is. */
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
