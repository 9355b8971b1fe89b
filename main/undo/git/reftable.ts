// The files of a Git directory whose refs are in the reftable format. The tables themselves are left to Git.
import { join } from 'node:path';
import { tryLstat } from '../../disk/read.ts';
import { commonDirOf } from '../../git/layout.ts';
import { readGitFile, readLooseRef } from './refs.ts';

export const TABLES = 'reftable';
/** What the file HEAD holds. The real HEAD is in the tables. */
export const HEAD_STUB = 'ref: refs/heads/.invalid';

export const tableListPath = (gitDir: string): string => join(gitDir, TABLES, 'tables.list');

export const tableNamesIn = (list: string): string[] => list.split('\n').filter(Boolean);

/** Undefined if the config is missing or damaged. */
export function configuredFormat(gitDir: string): 'files' | 'reftable' | undefined {
  const { text } = readGitFile(join(commonDirOf(gitDir), 'config'));
  if (/^\s*refstorage\s*=\s*"?reftable/im.test(text)) return 'reftable';
  return /^\s*repositoryformatversion\s*=/im.test(text) ? 'files' : undefined;
}

export const usesReftable = (gitDir: string): boolean =>
  configuredFormat(gitDir) === 'reftable' || readLooseRef(gitDir, 'HEAD')?.value === HEAD_STUB;

/** Differs whenever the refs may. */
export function stampOfTables(gitDir: string): string {
  const { text, changedAt } = readGitFile(tableListPath(gitDir));
  const tables = tableNamesIn(text).map((name) => {
    const stats = name.includes('\0') ? undefined : tryLstat(join(gitDir, TABLES, name));
    return `${stats?.size} ${stats?.ctimeMs}`;
  });
  return [text, changedAt, readLooseRef(gitDir, 'HEAD')?.value, ...tables].join('\n');
}
