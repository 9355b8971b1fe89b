// Lists the processes in a launcher's tree, on each OS. This is synchronous, because the result decides whether the
// tree is stopped, and main must not start anything in between.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { namesIn } from '../disk/read.ts';

export interface ProcessInfo {
  readonly pid: number;
  readonly parent: number;
  /** The command line. On Windows, this is only the name of the executable. */
  readonly command: string;
}

const LIST_TIMEOUT_MS = 2000;
const MAX_LIST_BYTES = 64 * 2 ** 20;

/** Runs a program and returns its output as lines, or undefined if it fails. */
function linesFrom(program: string, args: readonly string[], env?: NodeJS.ProcessEnv): string[] | undefined {
  try {
    const limits = { timeout: LIST_TIMEOUT_MS, maxBuffer: MAX_LIST_BYTES };
    return execFileSync(program, args, { ...limits, env, encoding: 'utf8', windowsHide: true }).split(/\r?\n/);
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

/** Reads a file in /proc. Returns an empty string if the process has just ended. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function listWithProc(pid: number, parent = 0): ProcessInfo[] {
  const command = readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim();
  const children = namesIn(`/proc/${pid}/task`).flatMap(
    (thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  // A zombie has no command line.
  const self = command ? [{ pid, parent, command }] : [];
  return [...self, ...children.flatMap((child) => listWithProc(Number(child), pid))];
}

/**
 * Lists a tree with `ps`, for macOS. Orphans are reparented out of the tree there, so every process on the launcher's
 * terminal is included too.
 */
export function listWithPs(launcherPid: number): ProcessInfo[] | undefined {
  const columns = ['pid', 'ppid', 'tty', 'stat', 'args'].flatMap((column) => ['-o', `${column}=`]);
  const all = linesFrom('/bin/ps', ['-A', '-ww', ...columns], { LC_ALL: 'en_US.UTF-8' })?.flatMap((line) => {
    const [, pid, parent, terminal = '', state = '', command] =
      /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(\S+)\s+(.*)/.exec(line) ?? [];
    return command && !state.startsWith('Z') ? [{ pid: Number(pid), parent: Number(parent), terminal, command }] : [];
  });
  const launcher = all?.find(({ pid }) => pid === launcherPid);
  if (!all || !launcher) return undefined;

  const children = Map.groupBy(all, ({ parent }) => parent);
  const hasTerminal = !launcher.terminal.startsWith('?');
  const tree = new Set([launcher]);
  // A Set's iterator also visits the items that are added during the loop.
  for (const { pid } of tree) for (const child of children.get(pid) ?? []) tree.add(child);
  for (const each of all) if (hasTerminal && each.terminal === launcher.terminal) tree.add(each);
  return [...tree].map(({ terminal: _, ...info }) => info);
}

/** Lists a tree on Windows: the processes in the job object that a launcher created with `--tree treeName`. */
export function listWithLauncher(launcher: string, treeName: string): ProcessInfo[] | undefined {
  return linesFrom(launcher, ['--list', treeName])?.flatMap((line) => {
    const [, pid, parent, command] = /^(\d+) (\d+) (.+)/.exec(line) ?? [];
    return command ? [{ pid: Number(pid), parent: Number(parent), command }] : [];
  });
}

/** Lists a launcher and all its descendants, on Linux and macOS. Returns undefined if they cannot be listed. */
export function listDescendants(launcherPid: number): ProcessInfo[] | undefined {
  return existsSync('/proc/thread-self/children') ? listWithProc(launcherPid) : listWithPs(launcherPid);
}
