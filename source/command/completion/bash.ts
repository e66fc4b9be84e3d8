import { FLAGS, RUN_FLAGS, spelled, type Flags, type Offer } from '../flags.ts';

/**
 * The bash code that completes a flag's value. Bash falls back to paths if a function offers nothing, so every offer
 * other than `paths` turns that off.
 */
function actionFor(offer: Offer): string {
  if (offer === 'paths') return ':';
  if (offer === 'folders') return 'compopt +o default -o dirnames 2>/dev/null';
  if (offer === 'nothing') return 'compopt +o default 2>/dev/null';
  const offers =
    'oneOf' in offer
      ? `-W '${offer.oneOf.join(' ')}' -- "$word"`
      : `-P "\${word%"\${word##*,}"}" -W '${offer.listOf.join(' ')}' -- "\${word##*,}"`;
  return `${actionFor('nothing')}; COMPREPLY=($(compgen ${offers}))`;
}

const valueCases = (flags: Flags) =>
  spelled(flags)
    .flatMap((flag) =>
      flag.type === 'string' ? `    ${flag.spellings.join('|')}) ${actionFor(flag.offer)}; return ;;` : [],
    )
    .join('\n');

const namesIn = (flags: Flags) => spelled(flags).flatMap(({ spellings }) => spellings);
const RUN_FLAGS_WITH_VALUES = spelled(RUN_FLAGS).flatMap((flag) => (flag.type === 'string' ? flag.spellings : []));

/** The completion script for bash. It must work in bash 3.2, which macOS has, and without bash-completion. */
export const bashCompletion = (): string => `_playbill() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD-1]} at=2 path
  local flags='${namesIn(FLAGS).join(' ')}'
  COMPREPLY=()
  # Bash splits --flag=value into three words.
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=\${COMP_WORDS[COMP_CWORD-2]}

  if [[ \${COMP_WORDS[1]} == run ]] && ((COMP_CWORD > 1)); then
    flags='${namesIn(RUN_FLAGS).join(' ')}'
    # Find the word at which the user's own command starts.
    while ((at < COMP_CWORD)) && [[ \${COMP_WORDS[at]} == -* ]]; do
      case \${COMP_WORDS[at++]} in
        --) flags=; break ;;
        ${RUN_FLAGS_WITH_VALUES.join('|')}) [[ \${COMP_WORDS[at++]} == = ]] && ((at++)) ;;
      esac
    done
    if ((at < COMP_CWORD)) || [[ $at == "$COMP_CWORD" && ($word != -* || -z $flags) ]]; then
      if declare -F _command_offset >/dev/null; then
        _command_offset "$at"
      elif ((at == COMP_CWORD)); then
        COMPREPLY=($(compgen -c -- "$word"))
      fi
      return
    fi
  fi

  case $before in
${valueCases({ ...FLAGS, ...RUN_FLAGS })}
  esac
  if [[ $word == -* ]]; then
    COMPREPLY=($(compgen -W "$flags" -- "$word"))
  elif [[ $COMP_CWORD == 1 && run == "$word"* ]]; then
    compopt -o filenames 2>/dev/null
    while IFS= read -r path; do COMPREPLY+=("$path"); done < <(echo run; compgen -f -- "$word")
  fi
}
complete -o default -F _playbill playbill
`;
