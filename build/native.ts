import { cpSync, globSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROOT, run } from './run.ts';

const NATIVE: string = join(ROOT, 'out/native');

const SYSTEMS = {
  linux: { folders: '{posix,linux}', flags: ['-D_GNU_SOURCE', '-fstack-protector-strong'] },
  darwin: { folders: '{posix,macos}', flags: [] },
  win32: { folders: 'windows', flags: ['-municode', '-static', '-D_WIN32_WINNT=0x0A00', '-lws2_32', '-lbcrypt'] },
} as const;

/** Each program is made aside and moved into place, because a running Banyan keeps the old one busy. */
function replace(program: string, make: (aside: string) => void): void {
  const aside = join(dirname(program), `new-${basename(program)}`);
  mkdirSync(dirname(program), { recursive: true });
  make(aside);
  renameSync(aside, program);
}

export function compileLauncher(system: keyof typeof SYSTEMS, compiler: string, program: string): void {
  const { folders, flags } = SYSTEMS[system];
  const sources = globSync(`native/${folders}/*.c`, { cwd: ROOT });
  replace(program, (aside) =>
    run([compiler, '-std=gnu11', '-O2', '-Wall', '-Wextra', '-o', aside, ...sources, ...flags]),
  );
}

/** Puts the programs that Banyan starts in out/native. */
export async function buildNative(): Promise<void> {
  const isWindows = process.platform === 'win32';
  const { rgPath } = await import('@vscode/ripgrep');
  const mxc = join(ROOT, 'node_modules/@microsoft/mxc-sdk/bin', process.arch, 'wxc-exec.exe');
  for (const program of isWindows ? [rgPath, mxc] : [rgPath]) {
    replace(join(NATIVE, basename(program)), (aside) => cpSync(program, aside));
  }
  const launcher = join(NATIVE, isWindows ? 'banyan-launch.exe' : 'banyan-launch');
  compileLauncher(process.platform as keyof typeof SYSTEMS, process.env.CC ?? (isWindows ? 'gcc' : 'cc'), launcher);
}
