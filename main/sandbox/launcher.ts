// How banyan-launch is spoken to, which differs on Windows. The tool host uses this too. See native/README.md.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { commandLineOf } from './windows/command-line.ts';

export const isWindowsLauncher = (launcher: string): boolean => launcher.endsWith('.exe');

/** The end of a launcher's arguments. */
export function commandArguments(launcher: string, argv: readonly string[]): string[] {
  return ['--', ...(isWindowsLauncher(launcher) ? [commandLineOf(argv)] : argv)];
}

/**
 * For a script under a write-restricted token. Electron has no console to hand down, and that token cannot make one:
 * a console program dies as it loads, with 0xC0000142. So the launcher starts without one, and joins that of the
 * launcher which started the script.
 */
export function startOnSharedConsole(launcher: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  return spawn(launcher, ['--console', String(process.ppid), ...args], { ...options, detached: true });
}

export interface Supervision {
  /** The start of a launcher's arguments. */
  readonly args: readonly string[];
  /** Asks the launcher to end its tree. Killing the launcher would leave nobody to say when that is done. */
  stop(process: Pick<ChildProcess, 'kill'> | { kill(signal: string): void }): void;
}

export function supervisionBy(launcher: string): Supervision {
  const args = ['--parent', String(process.pid)];
  if (!isWindowsLauncher(launcher)) return { args, stop: (child) => void child.kill('SIGTERM') };
  const name = `banyan-${randomUUID()}`;
  return {
    args: [...args, '--name', name],
    // If this fails the tree lives on, and whoever waits for it names it as a survivor.
    stop: () => void spawn(launcher, ['--stop', name], { stdio: 'ignore', detached: true }).on('error', console.error),
  };
}
