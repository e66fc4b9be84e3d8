// The lines that CI systems and other wrappers print around a command. docs/verdict.md lists the tools.

export type Meaning =
  /** The line gives Ansible's own exit status, whatever else was printed since the run. */
  | 'ansible ended'
  /** The line gives the exit status of a CI step. It is Ansible's only if no other command has printed since. */
  | 'step ended'
  | 'timed out'
  | 'cancelled'
  /** A check failed after a run that passed, as Molecule's idempotence test can. */
  | 'check failed'
  /** The log was truncated here, though the job went on. */
  | 'log cut'
  /** Another command starts. */
  | 'start'
  /** The commands that follow only clean up, and do not decide the status that is printed after them. */
  | 'clean-up'
  /** The wrapper printed the line itself, so it does not show that another command has run. */
  | 'chatter';

interface Row {
  meaning: Meaning;
  /** The pattern's group, if it has one, is the exit status. A line that ends a command with no status is a failure. */
  pattern: RegExp;
  /** A task's own output can contain such a line too, so the line counts only if the run prints nothing after it. */
  isAmbiguous?: true;
}

// prettier-ignore
const ROWS: Row[] = [
  // GitHub Actions and Azure Pipelines
  { meaning: 'step ended', pattern: /(?:##\[error\]|Error: )Process completed with exit code (\d+)/ },
  { meaning: 'step ended', pattern: /##\[error\]\S+ (?:exited|failed) with (?:exit )?code '?(\d+)/ },
  { meaning: 'timed out', pattern: /##\[error\]The (?:action .* has timed out|task has timed out|job .*the maximum)/ },
  { meaning: 'cancelled', pattern: /##\[error\]The [Oo]peration (?:was|will be) canceled/ },
  { meaning: 'start', pattern: /##\[(?:group\]Run |section\]Starting: )/ },
  { meaning: 'chatter', pattern: /##\[(?:endgroup|debug)\]/ },
  // GitLab
  { meaning: 'timed out', pattern: /Job failed: execution took longer than/ },
  { meaning: 'cancelled', pattern: /Job failed: canceled/ },
  { meaning: 'step ended', pattern: /(?:ERROR: )?Job failed: .{0,200}?exit (?:code|status):? (\d+)|ERROR: Job failed|Job failed \(system failure\)/ },
  { meaning: 'log cut', pattern: /Job's log exceeded limit of \d+ bytes/ },
  { meaning: 'clean-up', pattern: /Running after[_ ]script|Uploading artifacts for failed job|Cleaning up (?:project directory and )?file based variables/ },
  { meaning: 'chatter', pattern: /section_(?:end|start):\d+:[\w.-]+\s*$/ },
  // Jenkins
  { meaning: 'ansible ended', pattern: /Ansible playbook execution failed/ },
  { meaning: 'step ended', pattern: /script returned exit code (\d+)|Build step '.*' marked build as failure|FATAL: command execution failed|Finished: FAILURE$/ },
  { meaning: 'cancelled', pattern: /Finished: ABORTED$/ },
  { meaning: 'clean-up', pattern: /\(Declarative: Post Actions\)|(?:^|\s)Post stage$|\$ (?:ssh-agent -k|docker stop --time)|skipped due to earlier failure/ },
  { meaning: 'chatter', pattern: /\[Pipeline\] / },
  // Semaphore, Rundeck and CircleCI
  { meaning: 'ansible ended', pattern: /Running playbook failed: (?:exit status (\d+))?/ },
  { meaning: 'step ended', pattern: /(?:Running app failed|Failed to run task): (?:exit status (\d+))?/ },
  { meaning: 'step ended', pattern: /NonZeroResultCode: Result code was (\d+)/ },
  { meaning: 'step ended', pattern: /(?:^|\s)Result: (\d{1,3})$/, isAmbiguous: true },
  { meaning: 'step ended', pattern: /(?:Exited with code(?: exit status)?|CircleCI received exit code) (\d+)/ },
  // Packer, Vagrant and Terraform
  { meaning: 'ansible ended', pattern: /Error executing Ansible: (?:Non-zero exit status: (?:exit status )?(\d+))?/ },
  { meaning: 'ansible ended', pattern: /Ansible failed to complete successfully/ },
  { meaning: 'step ended', pattern: /Error: (?:local|remote)-exec provisioner error/ },
  { meaning: 'step ended', pattern: /': exit status (\d+)\. Output:|Process exited with status (\d+)/ },
  { meaning: 'chatter', pattern: /: Still (?:creating|modifying|destroying)\.\.\. |Error running command '/ },
  // Molecule
  { meaning: 'ansible ended', pattern: /Ansible return code was (\d+)/ },
  { meaning: 'step ended', pattern: /─ Return code: (\d+)/ },
  { meaning: 'check failed', pattern: /Idempotence test failed because of the following tasks/ },
  // tox
  { meaning: 'step ended', pattern: /: exit (-?\d+) \([\d.]+ seconds\) \S+> |FAIL code (-?\d+) \(|evaluation failed :\(/ },
  { meaning: 'step ended', pattern: /InvocationError for command .*\(exited with code (-?\d+)\)/ },
  // systemd, make and docker compose
  { meaning: 'step ended', pattern: /\.service: (?:Main process exited, code=(?:exited, status=(\d+)|killed|dumped)|Failed with result ')/, isAmbiguous: true },
  { meaning: 'step ended', pattern: /make(?:\[\d+\])?: (?:\*\*\* )?\[.*\] (?:Error (\d+)|Terminated|Killed|Interrupt)/, isAmbiguous: true },
  { meaning: 'chatter', pattern: /make(?:\[\d+\])?: Leaving directory /, isAmbiguous: true },
  { meaning: 'step ended', pattern: /^\S+ exited with code (\d+)$/, isAmbiguous: true },
  // script, ssh and the shell
  { meaning: 'step ended', pattern: /Script done on .*\[COMMAND_EXIT_CODE="(\d+)"\]/ },
  { meaning: 'chatter', pattern: /onnection to \S+ closed\.$|(?:^|\s)\++ (?:exit(?: \d+)?|\w+=\d*)$|^(?:real|user|sys)\t/, isAmbiguous: true },
  { meaning: 'start', pattern: /^(?:\++|\$) \S/, isAmbiguous: true },
  // Ansible's own lines below a recap: separator lines, timings and custom stats
  { meaning: 'chatter', pattern: /^[^A-Za-z\d]*$|- +\d+\.\d\ds$|^\t\S+: \{/, isAmbiguous: true },
];

export interface WrapperLine {
  meaning: Meaning;
  status: number | null;
  isAmbiguous: boolean;
}

/** How much of a line is searched. Terraform and tox put the whole command in front of its status. */
const MOST_CHARACTERS = 1000;

/** All the patterns in one, so that a single test rules out most lines. */
const ANY_ROW = new RegExp(ROWS.map(({ pattern }) => pattern.source).join('|'));

/** Recognises a line that a wrapper printed. The line may still have its prefix. */
export function parseWrapperLine(line: string): WrapperLine | undefined {
  const head = line.slice(0, MOST_CHARACTERS);
  if (!ANY_ROW.test(head)) return undefined;
  for (const { meaning, pattern, isAmbiguous = false } of ROWS) {
    const match = pattern.exec(head);
    if (!match) continue;
    const digits = match.slice(1).find(Boolean);
    return { meaning, status: digits === undefined ? null : Number(digits), isAmbiguous };
  }
  return undefined;
}

/** Whether only a wrapper can have printed this line, which then ends any text that Ansible was printing. */
export const isSurelyWrapperLine = (line: string): boolean => parseWrapperLine(line)?.isAmbiguous === false;
