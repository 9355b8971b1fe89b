import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT: string = join(import.meta.dirname, '..');

/** An expected failure of a set-up step. Its message says all that the user needs, so no stack trace is shown. */
export class SetupError extends Error {}

/** Runs a program with this process's stdio, and throws a `SetupError` if the program fails. */
export function run(
  [program, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv = {},
  cwd: string = ROOT,
): void {
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) throw new SetupError(`Failed: ${[program, ...args].join(' ')}${error ? `\n${error.message}` : ''}`);
}

/** The argv of a package's command, run by this Node, because the Node on PATH may be too old. */
export function tool(packageName: string, command: string): [string, string] {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [process.execPath, join(folder, bin[command])];
}
