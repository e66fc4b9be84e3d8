import { printable } from '../util/printable.ts';
import type { Action, BasicAction } from './actions.ts';
import { actionOfKeys, startsChord } from './keys.ts';
import { cursorFor, startsStatus } from './menu-choices.ts';
import type { State } from './state.ts';
import { topView, withTopView } from './views.ts';

type Edit = Extract<BasicAction, { type: 'editText' }>;

const MOST_CHARACTERS = 500;

/** The value of `chord` after a first Ctrl-c while a command runs, when the footer asks whether to interrupt it. */
export const INTERRUPT_CHORD = 'Ctrl-c';

const EDITS = new Map<string, Edit>([
  ['Backspace', { type: 'editText', edit: 'deleteCharacter' }],
  ['Ctrl-w', { type: 'editText', edit: 'deleteWord' }],
  ['Ctrl-u', { type: 'editText', edit: 'deleteLine' }],
  ['Space', { type: 'editText', edit: 'insert', text: ' ' }],
]);

/** The text that is being typed; null while letters are commands. */
export function typedText(state: State): string | null {
  const view = topView(state);
  return state.findPrompt ?? (view?.kind === 'table' || view?.kind === 'menu' ? view.typed : null);
}

/**
 * Whether a key is text to type. In the status menu, Space ticks a row, and letters are commands until one of them
 * starts the name of a status.
 */
function isTyping(state: State, key: string): boolean {
  const typed = typedText(state);
  if (typed === null || topView(state)?.name !== 'statusMenu') return typed !== null;
  return key !== 'Space' && (typed !== '' || (state.chord === '' && startsStatus(key)));
}

/** The action of a key in this state, and the chord that it starts. `key` is a character, or a name such as `Enter`. */
export function meaningOfKey(state: State, key: string): { action: Action | undefined; chord: string } {
  const only = (action: Action | undefined) => ({ action, chord: '' });
  if (state.chord === INTERRUPT_CHORD)
    return only(key === 'y' || key === INTERRUPT_CHORD ? { type: 'interrupt' } : undefined);
  if (state.settling) return only({ type: 'answerSettling', key });
  if (isTyping(state, key)) {
    const isCharacter = /^.$/u.test(key);
    return only(isCharacter ? { type: 'editText', edit: 'insert', text: key } : (EDITS.get(key) ?? actionOfKeys(key)));
  }
  // A key that does not complete the chord only cancels it. Control keys are exempt, since they must always work.
  if (state.chord && !key.startsWith('Ctrl-')) return only(actionOfKeys(`${state.chord} ${key}`));
  if (startsChord(key)) return { action: undefined, chord: key };
  return only(actionOfKeys(key));
}

export function editText(state: State, edit: Edit): State {
  const before = typedText(state);
  if (before === null) return state;
  const text = edited(before, edit).slice(0, MOST_CHARACTERS);
  const view = topView(state);
  if (view?.kind === 'menu') {
    const menu = { ...view, typed: text, jumps: view.jumps + 1 };
    return withTopView(state, { ...menu, cursor: cursorFor(state.store, menu) });
  }
  if (state.findPrompt !== null || view?.kind !== 'table') return { ...state, findPrompt: text };
  return withTopView(state, { ...view, typed: text, cursor: 0, top: 0 });
}

function edited(text: string, edit: Edit): string {
  switch (edit.edit) {
    case 'insert':
      return text + printable(edit.text);
    case 'deleteCharacter':
      return text.replace(/.$/u, '');
    case 'deleteWord':
      return text.replace(/\S*\s*$/, '');
    case 'deleteLine':
      return '';
  }
}
