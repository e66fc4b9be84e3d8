/** Whether a line opens or closes a Markdown code block. Such a line ends whatever was pasted into the block. */
export const isFence = (text: string): boolean => /^(?:```|~~~)/.test(text);
