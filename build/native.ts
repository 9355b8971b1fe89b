import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.ts';

export function buildNative(): void {
  if (process.platform !== 'linux') return;
  const sources = readdirSync(join(ROOT, 'native'))
    .filter((name) => name.endsWith('.c'))
    .map((name) => join('native', name));
  const launcher = join(ROOT, 'out/native/banyan-launch');
  mkdirSync(join(launcher, '..'), { recursive: true });
  const flags = ['-std=c11', '-D_GNU_SOURCE', '-O2', '-Wall', '-Wextra', '-fstack-protector-strong'];
  // Built aside, because a running Banyan keeps the old file busy.
  run([process.env.CC ?? 'cc', ...flags, '-o', `${launcher}.new`, ...sources]);
  renameSync(`${launcher}.new`, launcher);
}
