import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT: string = join(import.meta.dirname, '..');

/** A set-up step that cannot go on. Its message is the whole story, so no stack is shown. */
export class SetupError extends Error {}

export function run(
  [program, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv = {},
  cwd: string = ROOT,
): void {
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) throw new SetupError(`Failed: ${[program, ...args].join(' ')}${error ? `\n${error.message}` : ''}`);
}

/** The argv of a package's command, run by this Node rather than by the one on PATH, which may be too old. */
export function tool(packageName: string, command: string): [string, string] {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [process.execPath, join(folder, bin[command])];
}
