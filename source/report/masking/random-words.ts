import { matchesOf } from '../../util/matches.ts';
import { memoShort } from '../../util/memo.ts';
import { isPublicName } from './names.ts';
import { groupRanges, merged, type Range } from './range.ts';

// Finds secrets with nothing to mark them: words that look random, and are not digests, ids, public keys or paths.

/** For each letter from a to z, the letters that commonly follow it in English and in the names of programs. */
const FOLLOWERS = (
  'bcdfgiklmnprstuvwy aceilorsu acefhiklmoprstuy abcdehilmnoprsu abcdefgilmnopqrstuvwxy aefilorstu aeghilmnoprsu aeiortu ' +
  'abcdefgklmnoprstvxz aeo aeiosu adeilostuvy abdeilmopsuy acdefgiklmnopstuvy abcdfgiklmnoprstuvwx acdehilnoprstu u ' +
  'acdefgiklmnoprstuvy acdefhiklmnoprstuwy acdefhilmnoprstuwy abcdegilmnprst aeimops aehinors ceiptx ainps ae'
).split(' ');

const POINTS = { piece: 2, commonPair: -2, rarePair: 3, rarePairOfCapitals: 1 };

/** A score that is above 0 for random text, which changes case often and has pairs of letters that words lack. */
function randomness(word: string): number {
  let points = 0;
  for (const piece of word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []) {
    points += POINTS.piece;
    const letters = /^\d/.test(piece) ? '' : piece.toLowerCase();
    const isCapitals = !/[a-z]/.test(piece);
    for (let at = 1; at < letters.length; at++) {
      const isCommon = FOLLOWERS[letters.charCodeAt(at - 1) - 97]?.includes(letters.charAt(at));
      if (isCapitals) points += isCommon ? 0 : POINTS.rarePairOfCapitals;
      else points += isCommon ? POINTS.commonPair : POINTS.rarePair;
    }
  }
  return points;
}

const SHORTEST = 12;
const MOST_JUDGED = 200;

/**
 * Whether a run of letters and digits looks random. `inLongWord` allows a shorter run, because in a long word of base64
 * the signs `+` and `/` can fall anywhere.
 */
function looksRandom(part: string, inLongWord: boolean): boolean {
  if (part.length < (inLongWord ? 8 : SHORTEST)) return false;
  const start = part.slice(0, MOST_JUDGED);
  if (/^(?:0x)?[\da-f]+$/i.test(start)) return false;
  if (/[a-z]/.test(start) && /[A-Z]/.test(start)) return randomness(start) >= (part.length < SHORTEST ? 10 : 4);
  // Generated names and ids are in one case, and most are shorter than this.
  return part.length >= 24 && /\d/.test(start) && randomness(start) >= 12;
}

/**
 * Matches a word that is long enough to be a secret. The digits after a percent sign and the letter after a backslash
 * are not part of the word. Here and in the other patterns, `x{11}x*` is written for `x{11,}`, which overflows V8's
 * stack on a word of some megabytes.
 */
const WORD = /(?<!%|%[\dA-F]|\\(?=[nrt]))[A-Za-z\d][\w+/!#$^*~-]{11}[\w+/!#$^*~-]*=*/g;
const PART = /[A-Za-z\d]+/g;

/** The random stretches of one word. Each extends to the nearest ordinary word on either side. */
const randomStretches = memoShort((word): readonly Range[] => {
  const stretches = [];
  let stretch: (Range & { isRandom: boolean }) | undefined;
  for (const { 0: part, index } of matchesOf(PART, word)) {
    const isRandom = looksRandom(part, word.length >= 16);
    const isOrdinary = !isRandom && part.length >= 4 && part.length < 30 && randomness(part) < 0;
    if (isOrdinary) stretch = undefined;
    else {
      if (!stretch) stretches.push((stretch = { start: index, end: index, isRandom }));
      stretch.isRandom ||= isRandom;
      stretch.end = index + part.length;
    }
  }
  if (stretch) stretch.end = word.length;
  return stretches.filter(({ isRandom }) => isRandom);
});

export const hasRandomWord = (text: string): boolean =>
  matchesOf(WORD, text).some(([word]) => randomStretches(word).length > 0);

/**
 * Matches random words that are public: base64 digests, SSH public keys, AWS ids, request ids, ULIDs, and Ansible's own
 * markers and temporary names.
 */
const PUBLIC_WORD =
  /^(?:sha\d+-|AAAA[BCE]|A[A-Z]{2}A[A-Z\d]{17}$|req[_-]|0[\dA-Z]{25}$|BECOME-SUCCESS-|ansible[-_]|tmp)/;
const PUBLIC_BLOCK = /-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC KEY)[A-Z ]*-----([^-]*)/dg;
const LOCAL_PATH =
  /(?:^|[\s"'=(,[]|:(?!\/\/))(?:~|\.{1,2}|\/(?:tmp|var|home|root|usr|opt|etc|run|srv|nix|dev|proc|sys|mnt|private|Users|builds|runner))\/[\w./@+-]*$|\b[A-Z]:\\\S*$|\b(?:tmp|ansible|ocid1)\.[\w.-]*$/;
const NAME_BEFORE = /([\w-]+)(?:\\?["']|[ \t:=]|\bu(?=')){1,8}$/;

function isPublic(text: string, word: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 150), index);
  if (PUBLIC_WORD.test(word) || LOCAL_PATH.test(before + word.slice(0, 10).replace(/(?<=\/).*|^[^/]*$/, '')))
    return true;
  return isPublicName(NAME_BEFORE.exec(before.slice(-50))?.[1] ?? '');
}

export function findRandomWords(text: string): Range[] {
  const ranges: Range[] = [];
  let blocks: Range[] | undefined;
  for (const { 0: word, index } of matchesOf(WORD, text)) {
    const stretches = /[A-Z\d]/.test(word) ? randomStretches(word) : [];
    if (stretches.length === 0 || isPublic(text, word, index)) continue;
    blocks ??= merged(groupRanges(PUBLIC_BLOCK, text)).reverse();
    while ((blocks.at(-1)?.end ?? Infinity) <= index) blocks.pop();
    if ((blocks.at(-1)?.start ?? Infinity) <= index) continue;
    for (const { start, end } of stretches) ranges.push({ start: index + start, end: index + end });
  }
  return ranges;
}
