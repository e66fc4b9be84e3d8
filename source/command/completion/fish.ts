import { shellWord } from '../../util/shell.ts';
import { FLAGS, RUN_FLAGS, spelled, summaryOf, type Flags, type Offer } from '../flags.ts';

function optionsFor(offer: Offer): string {
  if (typeof offer === 'string')
    return { nothing: '-x', paths: '-r -F', folders: "-x -a '(__fish_complete_directories)'" }[offer];
  if ('oneOf' in offer) return `-x -a '${offer.oneOf.join(' ')}'`;
  return `-x -a '(__playbill_list ${offer.listOf.join(' ')})'`;
}

const linesOf = (flags: Flags, place: string) =>
  spelled(flags)
    .map((flag) =>
      [
        `complete -c playbill -n '__playbill_is_at ${place}' -l ${flag.long}`,
        ...(flag.shortFlag ? [`-s ${flag.shortFlag}`] : []),
        ...(flag.type === 'string' ? [optionsFor(flag.offer)] : []),
        `-d ${shellWord(summaryOf(flag))}`,
      ].join(' '),
    )
    .join('\n');

/** The flags of `playbill run` in the notation of fish's `argparse`. */
const RUN_SPECS = spelled(RUN_FLAGS).map(
  ({ shortFlag, long, type }) => `${shortFlag ? `${shortFlag}/` : ''}${long}${type === 'string' ? '=' : ''}`,
);

export const fishCompletion =
  (): string => `# Prints the words of the user's own command after "playbill run", up to the cursor.
function __playbill_command
    set -l words (commandline -opc)
    set -e words[1..2]
    argparse --stop-nonopt ${RUN_SPECS.join(' ')} -- $words 2>/dev/null
    and string escape -- $argv
end

# Tells whether the cursor is among the "main" flags, among the flags of "run", or in the user's "command".
function __playbill_is_at -a place
    set -l words (commandline -opc)
    if test "$words[2]" != run
        test $place = main
    else if count (__playbill_command) >/dev/null
        test $place = command
    else
        test $place = run
    end
end

# Offers each word after the last comma.
function __playbill_list
    printf '%s\\n' (commandline -ct | string replace -r -- '^--[^=]*=' '' | string replace -r -- '[^,]*$' '')$argv
end

complete -c playbill -e
complete -c playbill -n 'test (count (commandline -opc)) = 1' -a run -d 'run a command, watch it and record it'
complete -c playbill -n 'not __playbill_is_at main' -f -a '(complete --do-complete=(string join -- " " (__playbill_command) (commandline -ct)))'
${linesOf(FLAGS, 'main')}
${linesOf(RUN_FLAGS, 'run')}
`;
