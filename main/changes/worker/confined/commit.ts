import type { ChangedFile, CommitResult } from '../../../../app/changes.ts';
import type { Variables } from '../../../sandbox/environment.ts';
import { faultOf, gitIn, namesOf } from './git.ts';

/** Hooks run linters and tests. */
const TIMEOUT_MS = 600_000;
const FROM_INPUT = ['--pathspec-from-file=-', '--pathspec-file-nul'];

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
    if (untracked) await git(['add', '--intent-to-add', ...FROM_INPUT], untracked);
    try {
      await git(['commit', '--quiet', '--only', `--message=${message}`, ...FROM_INPUT], listed(files));
    } catch (error) {
      if (untracked) await git(['rm', '--quiet', '--cached', '--force', ...FROM_INPUT], untracked);
      throw error;
    }
    return { root, commit: (await git(['rev-parse', '--short', 'HEAD'])).toString().trim() };
  } catch (error) {
    return { root, fault: faultOf(error) };
  }
}
