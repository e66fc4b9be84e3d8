import type { DOMElement } from 'ink';
import { createContext, use, useLayoutEffect, useRef, type RefObject } from 'react';

/** A click or a turn of the wheel. `x` and `y` count cells from 0. */
export interface MouseEvent {
  kind: 'click' | 'wheelUp' | 'wheelDown';
  x: number;
  y: number;
}

export type MouseListener = (event: MouseEvent) => void;

export const MouseContext = createContext(new Set<MouseListener>());

/**
 * Returns a ref for a `<Box>`. `listener` gets the mouse events in that box, with `x` and `y` relative to its corner.
 */
export function useMouse(listener: MouseListener): RefObject<DOMElement | null> {
  const listeners = use(MouseContext);
  const boxRef = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    const listenWithin: MouseListener = (event) => {
      const { left, top, width, height } = boundsOf(boxRef.current);
      const [x, y] = [event.x - left, event.y - top];
      if (x >= 0 && x < width && y >= 0 && y < height) listener({ ...event, x, y });
    };
    listeners.add(listenWithin);
    return () => void listeners.delete(listenWithin);
  });
  return boxRef;
}

/** A box's size and position on the screen. Ink gives a position only relative to the parent, so these are summed. */
function boundsOf(box: DOMElement | null): { left: number; top: number; width: number; height: number } {
  const { width = 0, height = 0 } = box?.yogaNode?.getComputedLayout() ?? {};
  let [left, top] = [0, 0];
  for (let node = box ?? undefined; node; node = node.parentNode) {
    left += node.yogaNode?.getComputedLeft() ?? 0;
    top += node.yogaNode?.getComputedTop() ?? 0;
  }
  return { left, top, width, height };
}
