// Writes refs in the reftable format, through Git.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lstatOf } from '../../disk/read.ts';
import { writeChunksAtomically } from '../../disk/replace-file.ts';
import { commonDirOf } from '../../git/layout.ts';
import type { Variables } from '../../sandbox/environment.ts';
import type { Git } from '../../sandbox/run-git.ts';
import { gitRunnerFor } from '../git/blobs.ts';
import { readTables } from '../git/read-reftable.ts';
import { HEAD_STUB, MOVE_MESSAGE, readLooseRef, STASH, TABLES, tableListPath } from '../git/refs.ts';

const SYMBOLIC = 'ref: ';
const LOG_LINE = /^(.*?) ?<(.*?)> (\d+ [+-]\d+)\t?(.*)$/s;

/** Repairs the files and folders that Git needs in order to recognize the directory. */
export function repairSkeleton(gitDir: string): void {
  const write = (path: string, text: string): void => writeChunksAtomically(path, [Buffer.from(text)], 0o666);
  for (const folder of new Set([commonDirOf(gitDir), gitDir])) {
    for (const name of ['refs', TABLES]) mkdirSync(join(folder, name), { recursive: true });
    if (readLooseRef(folder, 'HEAD')?.value !== HEAD_STUB) write(join(folder, 'HEAD'), `${HEAD_STUB}\n`);
    // A file at this path stops older programs from writing branches that Git would not see.
    const heads = join(folder, 'refs', 'heads');
    if (!lstatOf(heads)) writeFileSync(heads, 'this repository uses the reftable format\n');
    if (readTables(folder) === 'destroyed') write(tableListPath(folder), '');
  }
}

/** Sets a ref, or deletes it if `to` is undefined. Git fails if the ref no longer points to the commit `from`. */
export async function setTableRef(git: Git, name: string, from?: string, to?: string): Promise<void> {
  const expected = from && !from.startsWith(SYMBOLIC) ? [from] : [];
  if (to?.startsWith(SYMBOLIC)) await git(['symbolic-ref', '-m', MOVE_MESSAGE, name, to.slice(SYMBOLIC.length)]);
  else await git(['update-ref', '--no-deref', '-m', MOVE_MESSAGE, ...(to ? [name, to] : ['-d', name]), ...expected]);
}

/** Replaces the stash list, given oldest first. The old entries are deleted last, so that a failure loses no stash. */
export async function setTableStashes(
  variables: Variables,
  gitDir: string,
  stashes: readonly (readonly [id: string, line: string])[],
): Promise<void> {
  const git = gitRunnerFor(gitDir, variables);
  if (stashes.length === 0) return setTableRef(git, STASH);
  for (const [id, line] of stashes) {
    const [, name = '', email = '', date = '0 +0000', message] = LOG_LINE.exec(line) ?? [];
    const person = { GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email, GIT_COMMITTER_DATE: `@${date}` };
    const args = ['update-ref', '--create-reflog', '-m', message || 'stash', STASH, id];
    await gitRunnerFor(gitDir, { ...variables, ...person })(args);
  }
  const count = Number(await git(['rev-list', '--walk-reflogs', '--count', STASH, '--']));
  const old = Array.from({ length: count - stashes.length }, () => `${STASH}@{${stashes.length}}`);
  if (old.length > 0) await git(['reflog', 'delete', '--rewrite', ...old]);
}
