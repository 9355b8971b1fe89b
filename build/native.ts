import { cpSync, readdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT, run } from './run.ts';

/** Puts the programs that Banyan starts in out/native. Each is made aside, because a running Banyan keeps it busy. */
export async function buildNative(): Promise<void> {
  const { rgPath } = await import('@vscode/ripgrep');
  const ripgrep = join(ROOT, 'out/native', basename(rgPath));
  cpSync(rgPath, `${ripgrep}.new`);
  renameSync(`${ripgrep}.new`, ripgrep);

  if (process.platform !== 'linux') return;
  const sources = readdirSync(join(ROOT, 'native'))
    .filter((name) => name.endsWith('.c'))
    .map((name) => join('native', name));
  const launcher = join(ROOT, 'out/native/banyan-launch');
  const flags = ['-std=c11', '-D_GNU_SOURCE', '-O2', '-Wall', '-Wextra', '-fstack-protector-strong'];
  run([process.env.CC ?? 'cc', ...flags, '-o', `${launcher}.new`, ...sources]);
  renameSync(`${launcher}.new`, launcher);
}
