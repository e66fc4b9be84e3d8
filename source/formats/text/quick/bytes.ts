export const byteOf = (character: string): number => character.charCodeAt(0);

export const SPACE = byteOf(' ');
export const STAR = byteOf('*');
export const ZERO = byteOf('0');
const NINE = byteOf('9');

export const isDigit = (byte = 0): boolean => byte >= ZERO && byte <= NINE;
