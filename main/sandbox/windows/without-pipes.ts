import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandArguments, startOnSharedConsole } from '../launcher.ts';
import { removeTree } from '../scratch.ts';

export interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeout: number;
  readonly input: string | Buffer;
  readonly signal?: AbortSignal;
}

export interface RunResult {
  /** Undefined if the program exited with 0. Otherwise its exit code, or the signal or error that ended it. */
  readonly error: number | string | undefined;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

/** Runs a program from a worker whose Windows token forbids Node's pipes. Files in `temp` replace the pipes. */
export async function runWithoutPipes(
  launcher: string,
  temp: string,
  argv: readonly string[],
  { input, ...options }: RunOptions,
): Promise<RunResult> {
  const folder = mkdtempSync(join(temp, 'run-'));
  const [stdin, stdout, stderr] = [join(folder, 'input'), join(folder, 'stdout'), join(folder, 'stderr')];
  try {
    writeFileSync(stdin, input);
    const stdio = [openSync(stdin, 'r'), openSync(stdout, 'w'), openSync(stderr, 'w')];
    const child = startOnSharedConsole(launcher, commandArguments(launcher, argv), { ...options, stdio });
    for (const descriptor of stdio) closeSync(descriptor);
    // An abort arrives as an error event, after the program has been sent its kill signal.
    const [code, signal] = await once(child, 'exit').catch((error) => [error.code]);
    return { error: code || signal || undefined, stdout: readFileSync(stdout), stderr: readFileSync(stderr) };
  } finally {
    await removeTree(folder);
  }
}
