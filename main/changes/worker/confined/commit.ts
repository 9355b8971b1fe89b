import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile, CommitResult } from '../../../../app/changes.ts';
import type { Variables } from '../../../sandbox/environment.ts';
import { gitLayoutAt, repositoryAround } from '../../../workspace/git-layout.ts';
import { faultOf, type Git, gitIn, namesOf } from './git.ts';

/** Hooks run linters and tests. */
const TIMEOUT_MS = 600_000;
const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** Git allows a merge no partial commit. True if it would be a whole one: nothing is staged, or in conflict, besides. */
async function concludesMerge(git: Git, root: string, files: readonly ChangedFile[]): Promise<boolean> {
  const top = repositoryAround(root) ?? root;
  const gitDir = gitLayoutAt(top)?.gitDir;
  if (!gitDir || !existsSync(join(gitDir, 'MERGE_HEAD')) || files.some(({ status }) => status === 'conflicted'))
    return false;
  const staged = await git(['diff', '--cached', '--name-only', '-z', '--no-renames', '--no-relative']);
  const chosen = new Set(namesOf(top, files));
  return staged
    .toString()
    .split('\0')
    .every((name) => name === '' || chosen.has(name));
}

/** `--only` takes the files from the disk, and leaves all else in the index as it is. */
export async function commit(
  variables: Variables,
  root: string,
  files: readonly ChangedFile[],
  message: string,
): Promise<CommitResult> {
  const git = gitIn(root, variables, [], TIMEOUT_MS);
  // Marked one by one: hooks would inherit --literal-pathspecs, and their own patterns would match nothing.
  const listed = (some: readonly ChangedFile[]): string =>
    namesOf(root, some)
      .map((name) => `:(literal)${name}`)
      .join('\0');
  const untracked = listed(files.filter(({ status }) => status === 'untracked'));
  try {
    const scope = (await concludesMerge(git, root, files)) ? '--include' : '--only';
    if (untracked) await git(['add', '--intent-to-add', ...FROM_INPUT], untracked);
    try {
      await git(['commit', '--quiet', scope, `--message=${message}`, ...FROM_INPUT], listed(files));
    } catch (error) {
      if (untracked) await git(['rm', '--quiet', '--cached', '--force', ...FROM_INPUT], untracked);
      throw error;
    }
    return { root, commit: (await git(['rev-parse', '--short', 'HEAD'])).toString().trim() };
  } catch (error) {
    return { root, fault: faultOf(error) };
  }
}
