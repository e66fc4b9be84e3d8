import { shellWord } from '../../util/shell.ts';
import { FLAGS, RUN_FLAGS, spelled, summaryOf, type Flags, type Offer } from '../flags.ts';

function actionFor(offer: Offer): string {
  if (typeof offer === 'string') return { nothing: ' ', paths: '_files', folders: '_files -/' }[offer];
  return 'oneOf' in offer ? `(${offer.oneOf.join(' ')})` : `_values -s , value ${offer.listOf.join(' ')}`;
}

/** The flags in the notation of zsh's `_arguments`, one on each line. */
const specsOf = (flags: Flags) =>
  spelled(flags)
    .flatMap((flag) =>
      flag.spellings.map((name) => {
        const text = `[${summaryOf(flag)}]`;
        if (flag.type === 'boolean') return name + text;
        const joiner = name.startsWith('--') ? '=' : '';
        return `${flag.isMultiple ? '*' : ''}${name}${joiner}${text}:${flag.valueName}:${actionFor(flag.offer)}`;
      }),
    )
    .map((spec) => `      ${shellWord(spec)} \\`)
    .join('\n');

/** The completion script for zsh. It works both as a file named `_playbill` in `fpath` and when it is sourced. */
export const zshCompletion = (): string => `#compdef playbill

_playbill() {
  if [[ $words[2] == run ]] && (( CURRENT > 2 )); then
    shift words
    (( CURRENT-- ))
    _arguments -S -A '-*' \\
${specsOf(RUN_FLAGS)}
      '*::: :_normal'
  else
    local result=1
    (( CURRENT == 2 )) && _describe command '("run:run a command, watch it and record it")' && result=0
    _arguments -S \\
${specsOf(FLAGS)}
      '*:log:_files' && result=0
    return result
  fi
}

if [[ $funcstack[1] == _playbill ]]; then
  _playbill "$@"
else
  compdef _playbill playbill
fi
`;
