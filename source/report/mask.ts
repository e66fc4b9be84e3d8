const MASK = '********';

const SECRET_NAME = String.raw`[\w.-]{0,40}(?:pass(?:word|wd|phrase)|_pass|_pwd|secret|token|(?:api|access|private|secret|auth)[_-]?key|credentials?)[\w-]{0,20}`;
const VALUE = String.raw`(?:\\?"(?:[^"\\\n]|\\[^"\n]){0,4000}\\?"|'[^'\n]{0,4000}'|[^\s,;&'"}]+)`;

/** In each, the first group stays and the rest goes. */
const SECRETS = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)[^]*?(?:-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----|$)/g,
  /(\b[a-z][\w+.-]{0,20}:\/\/[^\s/:@]{0,200}:)[^\s/]{1,400}(?=@)/gi,
  /(\bAuthorization\\?["']?[:=] ?\\?["']?(?:\w+ )?|\bBearer )[\w.~+/=-]{6,}/gi,
  // "using password: YES" and "token: permission denied" are errors' words, not secrets.
  new RegExp(
    String.raw`((?<![\w.-])${SECRET_NAME}\\?["']? ?(?:=>|[=:]) ?u?)(?!(?:yes|no|true|false|null|none|permission|unable|invalid|error|cannot|failed|not)\b)${VALUE}`,
    'gi',
  ),
  new RegExp(
    String.raw`(--${SECRET_NAME} |\bsshpass -p ?|\bmysql\w* [^\n]{0,200}?-p|\bcurl [^\n]{0,200}?(?:-u|--user) [^\s:]{1,100}:)(?!-)${VALUE}`,
    'gi',
  ),
  /()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|[sr]k_live_|sk-|AKIA|ASIA|AIza|npm_)[\w-]{16,}/g,
  /()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /()\$(?:[156y]|2[aby])\$[\w./$=]{20,}/g,
];

/** Hides likely secrets, and remembers whether it has, so that the report can say so. */
export class Masker {
  hasMasked = false;

  mask(text: string): string {
    const masked = SECRETS.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), text);
    this.hasMasked ||= masked !== text;
    return masked;
  }
}

export const MASK_NOTICE = `Likely secrets are shown as ${MASK}. Masking is best effort: read this before you share it.`;
