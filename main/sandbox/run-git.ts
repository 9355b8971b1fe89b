import { execFile } from 'node:child_process';
import { dirname, relative, sep } from 'node:path';
import type { ChangedFile } from '../../app/changes.ts';
import { encodeNames } from '../disk/file-names.ts';
import type { Variables } from './environment.ts';
import { type Finished, type Run, runWithoutPipes } from './windows/without-pipes.ts';

/** Git ran and refused, or could not be run. The message is for the user. */
export class GitError extends Error {}

export type Git = (args: readonly string[], input?: string) => Promise<Buffer>;

/** These would point every call at one repository. */
const LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|\w+_PATHSPECS)$/;
const COMPLAINT_LENGTH = 4000;

function runGit(args: readonly string[], run: Run): Promise<Finished> {
  const { BANYAN_LAUNCHER } = process.env;
  if (BANYAN_LAUNCHER) return runWithoutPipes(BANYAN_LAUNCHER, run.env.TMPDIR as string, ['git', ...args], run);
  return new Promise((resolve) => {
    const settings = { ...run, encoding: 'buffer', maxBuffer: 64 * 2 ** 20, windowsHide: true } as const;
    const child = execFile('git', args, settings, (error, output, complaint) =>
      resolve({ fault: error ? (error.code ?? error.signal ?? error.message) : undefined, output, complaint }),
    );
    // Git may end without reading it, and then says why.
    child.stdin?.on('error', () => undefined).end(run.input);
  });
}

/** Runs Git in `folder`, with `options` before each command. `indexFile` replaces the index, and `signal` ends Git. */
export function gitIn(
  folder: string,
  variables: Variables,
  options: readonly string[],
  timeout: number,
  { indexFile, signal }: { readonly indexFile?: string; readonly signal?: AbortSignal } = {},
): Git {
  const env = Object.fromEntries(Object.entries(variables).filter(([name]) => !LOCATION.test(name)));
  if (indexFile) env.GIT_INDEX_FILE = indexFile;
  // Windows looks for a git.exe in the working directory first, so that is one which no sandbox can write.
  const cwd = dirname(process.execPath);
  const start = ['-C', folder, '-c', 'core.fsmonitor=false', ...options];
  return async (args, input = '') => {
    const run = { cwd, env, timeout, signal, input: encodeNames(input) };
    const { fault, output, complaint } = await runGit([...start, ...args], run);
    if (fault === undefined) return output;
    const said = (complaint.length > 0 ? complaint : output).subarray(-COMPLAINT_LENGTH).toString().trim();
    throw new GitError(said || `git ${args[0]}: ${fault}`);
  };
}

/** A path as Git names it when it runs in `folder`. */
export const gitPathOf = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/') || '.';

/** A moved file has two. */
export const gitPathsOf = (folder: string, files: readonly ChangedFile[]): string[] =>
  files.flatMap(({ path, from }) => (from ? [from, path] : [path])).map((path) => gitPathOf(folder, path));

export function gitErrorMessage(error: unknown): string {
  if (error instanceof GitError) return error.message;
  throw error;
}
