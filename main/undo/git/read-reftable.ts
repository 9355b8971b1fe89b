// Reads refs in the reftable format, in a confined worker. Git rejects a repository whose HEAD, config or objects were
// deleted. To read such a repository too, Git is run on a copy of the tables in a temporary Git directory.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeNames } from '../../disk/file-names.ts';
import { lstatOf, readRegularFile, tryFs } from '../../disk/read.ts';
import { commonDirOf } from '../../git/layout.ts';
import type { Variables } from '../../sandbox/environment.ts';
import type { Git } from '../../sandbox/run-git.ts';
import { OBJECT_BACKUP } from '../backup-layout.ts';
import { filesOf, gitRunnerFor, tryGit } from './blobs.ts';
import {
  HEAD_STUB,
  type Ref,
  readGitFile,
  readLooseRef,
  readRefs,
  STASH,
  TABLES,
  tableListPath,
  tableNamesIn,
  usesReftable,
  withStashes,
} from './refs.ts';

interface Tables {
  readonly byName: ReadonlyMap<string, Buffer>;
  readonly changedAt: number;
}

const MAX_TABLE_BYTES = 2 ** 30;
const TABLE_NAME = /^[\w-]+\.(ref|log)$/;
/** The number of attempts to read the tables, which Git may be compacting at the same time. */
const TRIES = 5;

/**
 * Whether the bytes are a whole table. Byte 4 is the format version. Its header and its footer begin with `REFT`, and
 * the version sets the footer's length.
 */
function isTable(bytes: Buffer): boolean {
  const footer = bytes.length - (bytes[4] === 1 ? 68 : 72);
  return footer > 0 && [0, footer].every((at) => bytes.toString('latin1', at, at + 4) === 'REFT');
}

const usesSha256 = (table: Buffer): boolean => table[4] === 2 && table.toString('latin1', 24, 28) === 's256';

function readPart(path: string): { bytes: Buffer; changedAt: number } | 'destroyed' | 'unreadable' {
  const file = readRegularFile(path, MAX_TABLE_BYTES);
  if (file) return { bytes: file.bytes, changedAt: file.stats.ctimeMs };
  return tryFs(() => lstatOf(path) === undefined) ? 'destroyed' : 'unreadable';
}

function readOnce(gitDir: string): Tables | 'destroyed' | 'unreadable' {
  const list = readPart(tableListPath(gitDir));
  if (typeof list === 'string') return list;
  const byName = new Map<string, Buffer>();
  for (const name of tableNamesIn(list.bytes.toString())) {
    const table = TABLE_NAME.test(name) ? readPart(join(gitDir, TABLES, name)) : 'destroyed';
    if (typeof table === 'string') return table;
    if (!isTable(table.bytes)) return 'destroyed';
    byName.set(name, table.bytes);
  }
  return { byName, changedAt: list.changedAt };
}

/**
 * Reads a Git directory's tables. `destroyed` means that the list or a table is missing or damaged, so Git sees no
 * refs.
 */
export function readTables(gitDir: string): Tables | 'destroyed' | 'unreadable' {
  const list = (): string => readGitFile(tableListPath(gitDir)).text;
  for (let tries = 0; tries < TRIES; tries++) {
    const before = list();
    const tables = readOnce(gitDir);
    if (typeof tables !== 'string' || list() === before) return tables;
  }
  return 'unreadable';
}

function makeGitDir(folder: string, { byName }: Tables, objectFolders: readonly string[]): void {
  for (const name of ['refs', TABLES, 'objects/info']) mkdirSync(join(folder, name), { recursive: true });
  const objectFormat = byName.values().some(usesSha256) ? 'sha256' : 'sha1';
  const extensions = `[extensions]\nrefstorage = reftable\nobjectformat = ${objectFormat}\n`;
  writeFileSync(join(folder, 'config'), `[core]\nrepositoryformatversion = 1\nbare = true\n${extensions}`);
  writeFileSync(join(folder, 'HEAD'), `${HEAD_STUB}\n`);
  writeFileSync(join(folder, 'objects/info/alternates'), `${objectFolders.join('\n')}\n`);
  writeFileSync(tableListPath(folder), [...byName.keys()].map((name) => `${name}\n`).join(''));
  for (const [name, bytes] of byName) writeFileSync(join(folder, TABLES, name), bytes);
}

async function linesFrom(git: Git, args: readonly string[]): Promise<string[] | undefined> {
  const output = await tryGit(git(args));
  return output && decodeNames(output).split('\n').filter(Boolean);
}

/** The stash list, oldest first, with each line in the reflog format of the files backend. */
async function stashLog(git: Git): Promise<[id: string, line: string][]> {
  const options = ['--no-show-signature', '--encoding=none', '--date=raw', '--format=%H%x00%gn <%ge>%x00%gd%x00%gs'];
  const lines = (await linesFrom(git, ['log', '--walk-reflogs', ...options, STASH, '--'])) ?? [];
  return lines.reverse().map((line) => {
    const [id = '', person, selector = '', message] = line.split('\0');
    return [id, `${person} ${/\{(.*)\}/.exec(selector)?.[1]}\t${message}`];
  });
}

async function refsFrom(git: Git, changedAt: number): Promise<Map<string, Ref> | undefined> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const lines = await linesFrom(git, ['for-each-ref', '--include-root-refs', format]);
  if (!lines) return undefined;
  const refs = new Map<string, Ref>();
  for (const line of lines) {
    const [name = '', id = '', target] = line.split(' ');
    refs.set(name, { value: target ? `ref: ${target}` : id, changedAt });
  }
  // `for-each-ref` omits HEAD if its branch has no commit, or is stored in another worktree's tables.
  const [branch] = refs.has('HEAD') ? [] : ((await linesFrom(git, ['symbolic-ref', '--quiet', 'HEAD'])) ?? []);
  if (branch) refs.set('HEAD', { value: `ref: ${branch}`, changedAt });
  return withStashes(refs, refs.has(STASH) ? await stashLog(git) : [], changedAt);
}

/**
 * Like `readRefs`, for the reftable format. Returns undefined if the tables exist but cannot be read, as with Git
 * before 2.45.
 */
export async function readTableRefs(variables: Variables, gitDir: string): Promise<Map<string, Ref> | undefined> {
  const tables = readTables(gitDir);
  if (typeof tables === 'string') return tables === 'destroyed' ? new Map() : undefined;
  const files = filesOf(variables);
  const folder = mkdtempSync(join(files, 'refs-'));
  try {
    makeGitDir(folder, tables, [join(files, OBJECT_BACKUP, 'objects'), join(commonDirOf(gitDir), 'objects')]);
    const refs = await refsFrom(gitRunnerFor(folder, variables), tables.changedAt);
    // Without the stub HEAD file, Git does not recognize the repository. HEAD counts as missing, so restoring it
    // recreates the stub.
    if (!readLooseRef(gitDir, 'HEAD')) refs?.delete('HEAD');
    return refs;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Reads a Git directory's refs, in either format. */
export const currentRefs = async (variables: Variables, gitDir: string): Promise<Map<string, Ref> | undefined> =>
  usesReftable(gitDir) ? readTableRefs(variables, gitDir) : readRefs(gitDir);
