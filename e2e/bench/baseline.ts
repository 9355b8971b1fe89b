import { join } from 'node:path';
import { commandLine } from '../support/app.ts';
import type { Disk } from '../support/disk.ts';

/** How to start one of the apps in `baselines/` on the same Electron, and in the same way, as Banyan. */
export function baseline(disk: Disk, name: string, env = {}) {
  const { args, ...rest } = commandLine(disk, { env, args: [`--user-data-dir=${disk.path(name)}`] });
  return { ...rest, args: [join(import.meta.dirname, 'baselines', `${name}.cjs`), ...args.slice(2)] };
}

/** With a socket on its input, as Node gives it, bash would otherwise read ~/.bashrc, and slow every baseline. */
export const BASH = ['bash', '--norc', '-c'];

/** bubblewrap as the peers run it, once for each command. */
export const bwrapArguments = (members: string[]) => [
  ...'--ro-bind / / --dev /dev --unshare-pid --proc /proc --die-with-parent --tmpfs /tmp'.split(' '),
  ...members.flatMap((path) => ['--bind', path, path]),
  '--',
];
