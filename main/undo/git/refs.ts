// Reads a Git directory's refs from its files, as gitrepository-layout(5) describes them. Git is not run, because it
// refuses a repository that has been damaged, and that is when undo matters most.
import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { decodeNames, pathOnDisk } from '../../disk/file-names.ts';
import { readRegular, tryFs, tryLstat } from '../../disk/read.ts';
import { commonDirOf } from '../../git/layout.ts';

export interface Ref {
  /** An object id, `ref: ` and another ref's name or, for a stash, its line in the reflog without the ids. */
  readonly value: string;
  readonly changedAt: number;
  /** For a stash: its place in the list, counted from the oldest. */
  readonly position?: number;
}

export const STASH = 'refs/stash';
/** Each stash counts as a ref of its own, named this and its commit id. */
export const STASH_PREFIX = 'refs/stash/';
/** What a reflog says of a ref that an undo has moved. */
export const MOVE_MESSAGE = 'banyan: undo or redo of a turn';

const ID = '(?:[0-9a-f]{64}|[0-9a-f]{40})';
/** Of all white space, Git forbids only that of ASCII in a name. */
const NAME = 'refs/[^\\x00-\\x20\\x7f]+';
const VALUE = new RegExp(`^(${ID}|ref: ${NAME})[ \\t\\r\\n]*$`);
const PACKED_REF = new RegExp(`^(${ID}) (${NAME})$`);
const PACKED_OTHER = new RegExp(`^(# pack-refs with:.*|\\^${ID}|)$`);
const LOG_LINE = new RegExp(`^${ID} (${ID}) (.*)$`, 's');
/** Git allows none of these in a name, and here they could lead out of the directory. */
const FORBIDDEN_IN_NAME = /\.\.|\\|\.lock$/;
const MAX_BYTES = 256 * 2 ** 20;

/** Empty for anything but a readable file. */
export function readGitFile(path: string): { text: string; changedAt: number } {
  const file = readRegular(path, MAX_BYTES);
  return { text: file ? decodeNames(file.bytes) : '', changedAt: file?.stats.ctimeMs ?? 0 };
}

/** The name of the ref on a line of `packed-refs`; null for its header or a tag's target; undefined for garbage. */
export function nameOnPackedLine(line: string): string | null | undefined {
  return PACKED_REF.exec(line)?.[2] ?? (PACKED_OTHER.test(line) ? null : undefined);
}

/** Undefined if the file is missing or damaged. */
export function readLooseRef(gitDir: string, name: string): Ref | undefined {
  const { text, changedAt } = readGitFile(join(gitDir, name));
  const [, value] = VALUE.exec(text) ?? [];
  return value ? { value, changedAt } : undefined;
}

/** Git keeps the newest stash in a ref, and the whole list in that ref's `log`. This gives each a ref of its own. */
export function withStashes(
  refs: Map<string, Ref>,
  log: readonly (readonly [id: string, line: string])[],
  loggedAt: number,
): Map<string, Ref> {
  const newest = refs.get(STASH);
  if (!newest) return refs;
  refs.delete(STASH);
  const lines = new Map(log);
  if (!lines.has(newest.value)) lines.set(newest.value, 'Git <> 0 +0000\tstash');
  for (const [position, [id, value]] of [...lines].entries())
    refs.set(STASH_PREFIX + id, { value, position, changedAt: loggedAt || newest.changedAt });
  return refs;
}

/** By name. `onFolder` is told of each folder of refs just before it is read. */
export function readRefs(gitDir: string, onFolder?: (path: string, stats: Stats) => void): Map<string, Ref> {
  const refs = new Map<string, Ref>();
  const loose = new Map<string, Ref | undefined>([['HEAD', readLooseRef(gitDir, 'HEAD')]]);
  function readFolder(name: string): void {
    const path = join(gitDir, name);
    const stats = tryLstat(path);
    if (!stats?.isDirectory()) return;
    onFolder?.(path, stats);
    for (const entry of tryFs(() => readdirSync(pathOnDisk(path), { withFileTypes: true, encoding: 'buffer' })) ?? []) {
      const inner = `${name}/${decodeNames(entry.name)}`;
      if (entry.isDirectory()) readFolder(inner);
      else if (!FORBIDDEN_IN_NAME.test(inner)) loose.set(inner, readLooseRef(gitDir, inner));
    }
  }
  // Loose refs come first: `git pack-refs` writes the packed file before it deletes them.
  readFolder('refs');

  const packed = readGitFile(join(gitDir, 'packed-refs'));
  for (const line of packed.text.split('\n')) {
    const [, value, name] = PACKED_REF.exec(line) ?? [];
    if (value && name && !FORBIDDEN_IN_NAME.test(name)) refs.set(name, { value, changedAt: packed.changedAt });
  }
  for (const [name, ref] of loose) {
    if (ref) refs.set(name, ref);
    else refs.delete(name);
  }

  const log = readGitFile(join(gitDir, 'logs', STASH));
  const stashes = log.text.split('\n').flatMap((line) => {
    const [, id, rest = ''] = LOG_LINE.exec(line) ?? [];
    return id ? [[id, rest] as const] : [];
  });
  return withStashes(refs, stashes, log.changedAt);
}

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
