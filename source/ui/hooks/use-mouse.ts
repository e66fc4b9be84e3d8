import type { DOMElement } from 'ink';
import { createContext, use, useLayoutEffect, useRef, type RefObject } from 'react';

/** `x` and `y` count cells from 0. */
export interface MouseEvent {
  kind: 'click' | 'wheelUp' | 'wheelDown';
  x: number;
  y: number;
}

export type MouseListener = (event: MouseEvent) => void;

export const MouseContext = createContext(new Set<MouseListener>());

/** Returns a ref for a `<Box>`. `listener` hears of the mouse within that box, with `x` and `y` counted from its corner. */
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

/** Ink tells a box's size, and its place only within its parent. */
function boundsOf(box: DOMElement | null): { left: number; top: number; width: number; height: number } {
  const { width = 0, height = 0 } = box?.yogaNode?.getComputedLayout() ?? {};
  let [left, top] = [0, 0];
  for (let node = box ?? undefined; node; node = node.parentNode) {
    left += node.yogaNode?.getComputedLeft() ?? 0;
    top += node.yogaNode?.getComputedTop() ?? 0;
  }
  return { left, top, width, height };
}
