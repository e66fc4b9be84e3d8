/** The json callback's second line. A log_path file loses the opening brace, so there the document starts here. */
export const LOST_BRACE = / {4}"custom_stats": \{\}?,?$/;

/** The start of a jsonl callback's line, or of a json callback's document that has lost its opening brace. */
export const CALLBACK_OPENING = new RegExp(String.raw`\{"_event"|${LOST_BRACE.source}`);

export const CALLBACK_SIGNATURE = /"(?:_event": ?"v2_|plays": ?\[|custom_stats":)/;
