/** In a log_path file the document's opening brace is lost with the empty line above it, so this line comes first. */
export const LOST_BRACE = / {4}"custom_stats": \{\}?,?$/;

/** How a line of the jsonl callback starts, or such a document. */
export const CALLBACK_OPENING = new RegExp(String.raw`\{"_event"|${LOST_BRACE.source}`);

export const CALLBACK_SIGNATURE = /"(?:_event": ?"v2_|plays": ?\[|custom_stats":)/;
