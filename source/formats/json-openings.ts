import { CALLBACK_OPENING } from './callback-json/signature.ts';
import { EVENT_OPENING } from './runner/signature.ts';

/** Matches the start of JSON that Ansible prints among text, so that it is found behind a prefix or below an error. */
export const JSON_OPENING = [CALLBACK_OPENING, EVENT_OPENING].map(({ source }) => source).join('|');
