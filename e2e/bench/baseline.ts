import { join } from 'node:path';
import { commandLine } from '../support/app.ts';
import type { Disk } from '../support/disk.ts';

/** How to start one of the apps in `baselines/` on the same Electron, and in the same way, as Banyan. */
export function baseline(disk: Disk, name: string, env = {}) {
  const { args, ...rest } = commandLine(disk, { env, args: [`--user-data-dir=${disk.path(name)}`] });
  return { ...rest, args: [join(import.meta.dirname, 'baselines', `${name}.cjs`), ...args.slice(2)] };
}

/** The argv prefix that runs a bash command. Node makes stdin a socket, so without `--norc` bash would read ~/.bashrc. */
export const BASH = ['bash', '--norc', '-c'];

/** The arguments for bubblewrap as comparable tools run it, with a new sandbox for each command. */
export const bwrapArguments = (members: string[]) => [
  ...'--ro-bind / / --dev /dev --unshare-pid --proc /proc --die-with-parent --tmpfs /tmp'.split(' '),
  ...members.flatMap((path) => ['--bind', path, path]),
  '--',
];
