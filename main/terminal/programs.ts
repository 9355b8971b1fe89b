// Picks the user's programs out of the processes in a terminal.
import { win32 } from 'node:path';
import type { ProcessInfo } from '../sandbox/tree-processes.ts';

const MAX_NAME_LENGTH = 300;

/** Processes that the sandbox or the OS runs around a shell, apart from the launcher. */
const WRAPPER = /^(\S*\/)?(bwrap|wxc-exec\.exe|conhost\.exe|OpenConsole\.exe)( |$)/i;
/** A shell without a script argument. On Windows the arguments are unknown, so such a shell may be running a script. */
const BARE_SHELL = /^-?(\S*\/)?((ba|z|da|k|tc|c|fi)?sh|nu|pwsh|powershell|cmd)(\.exe)?( -[il]+| --login)*$/i;

/** Returns the command line that the process list shows for these arguments. */
function toListedCommand([program = '', ...args]: readonly string[]): string {
  return /\.exe$/i.test(program) ? win32.basename(program) : [program, ...args].join(' ');
}

/**
 * Returns the names of the programs that a terminal's shell started, whether foreground, background, suspended or
 * detached. Their own children are not listed, and neither is a shell that waits at its prompt.
 */
export function findUserPrograms(
  processes: readonly ProcessInfo[],
  launcher: string,
  shellArgv: readonly string[],
): string[] {
  const launcherCommand = toListedCommand([launcher]);
  const shellCommand = toListedCommand(shellArgv).toLowerCase();
  const hasShellCommandLine = ({ command }: ProcessInfo): boolean => command.toLowerCase() === shellCommand;
  const shell = processes.find(hasShellCommandLine);
  const childrenOf = Map.groupBy(processes, ({ parent }) => parent);

  function namesFrom(process: ProcessInfo): string[] {
    const { pid, command } = process;
    const isWrapper = command.startsWith(launcherCommand) || WRAPPER.test(command);
    const name = command.slice(0, MAX_NAME_LENGTH).toWellFormed();
    if (!isWrapper && !hasShellCommandLine(process) && !BARE_SHELL.test(command)) return [name];
    const descendants = (childrenOf.get(pid) ?? []).flatMap(namesFrom);
    if (descendants.length > 0 || isWrapper || process === shell) return descendants;
    // This shell has no running children. If it has the command line of the terminal's own shell, it is a subshell at
    // work. Any other shell was started at the prompt and is idle, except on Windows, where it may be running a script.
    return hasShellCommandLine(process) || /\.exe$/i.test(command) ? [name] : [];
  }

  const pids = new Set(processes.map(({ pid }) => pid));
  return processes.filter(({ parent }) => !pids.has(parent)).flatMap(namesFrom);
}
