import { Lexer } from 'yaml';
import { LIMITS } from './limits.ts';

/** The parser recurses, and V8 does not always survive its stack overflow, so depth is judged beforehand. */
export function isDeepYaml(text: string): boolean {
  if (new RegExp(`(?:[-?] +){${LIMITS.nesting}}|^ {${LIMITS.nesting * 4}}`, 'm').test(text)) return true;
  if (text.split(/[[{]/, LIMITS.nesting).length < LIMITS.nesting) return false;
  let depth = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === ']' || token === '}') depth = Math.max(0, depth - 1);
    else if ((token === '[' || token === '{') && ++depth > LIMITS.nesting) return true;
  }
  return false;
}
