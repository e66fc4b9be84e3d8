/** Markdown's mark for the start or the end of a block of code. It ends whatever was pasted into that block. */
export const isFence = (text: string): boolean => /^(?:```|~~~)/.test(text);
