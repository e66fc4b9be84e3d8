import { messageOf } from '../../util/limits.ts';
import { Document } from '../document/document.ts';
import { paragraph, type Node } from '../document/node.ts';
import { inside, type Pane, type Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import type { Prompt } from '../prompt.ts';
import { span } from '../row.ts';
import type { Session, View } from '../view.ts';

/** A document that fills the screen. */
export class DocumentView implements View {
  private document: Document;

  constructor(
    session: Session,
    private readonly title: string,
    nodes: Node[] | Promise<Node[]>,
  ) {
    this.document = new Document(session, Array.isArray(nodes) ? nodes : [paragraph('Loading…', 'dim')]);
    if (Array.isArray(nodes)) return;
    const loaded = nodes.catch((error: unknown) => [paragraph(`Could not load this: ${messageOf(error)}`, 'warning')]);
    session.track(loaded.then((all) => (this.document = new Document(session, all))));
  }

  get prompt(): Prompt | null {
    return this.document.prompt;
  }

  hints(): Hint[] {
    return this.prompt
      ? [
          ['open', 'find'],
          ['back', 'cancel'],
        ]
      : [
          ['pageDown', 'more'],
          ['search', 'search'],
          ['back', 'back'],
        ];
  }

  draw(size: Size): Pane[][] {
    const room = inside({ ...size, border: 'rule' });
    const rows = this.document.draw(room, true);
    const position = this.document.position(room);
    return [
      [
        {
          ...size,
          border: 'rule',
          isFocused: true,
          rows,
          title: [span(this.title, 'accent'), span(position && ` · ${position}`, 'dim')],
        },
      ],
    ];
  }

  act(action: Action, size: Size): boolean {
    return this.document.act(action, inside({ ...size, border: 'rule' }));
  }
}
