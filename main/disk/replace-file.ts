import { randomUUID } from 'node:crypto';
import { chmodSync, closeSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf } from './error-code.ts';
import { pathOnDisk } from './file-names.ts';
import { chunksOf, lstatOf, withRegularFile } from './read.ts';

/**
 * What stops a temporary file from taking another's place, and does not stop the shell's `>`: a folder that is not
 * writable, a name with no room for a suffix, an owner or group that cannot be copied, a file that is a mount point.
 */
const ONLY_IN_PLACE = ['EACCES', 'EROFS', 'ENAMETOOLONG', 'EPERM', 'EINVAL', 'EBUSY'];

/**
 * Writes a file in one step wherever the system allows that, and otherwise in place. Its other hard links never change:
 * they may lie anywhere, such as in pnpm's store, which every project on the computer shares.
 */
export function replaceFile(
  path: string,
  content: string | Buffer,
  options: { mode?: number; fsync?: boolean } = {},
): void {
  try {
    // It fills in the options that it is given.
    writeFileAtomic.sync(path, content, { ...options });
  } catch (error) {
    if (!ONLY_IN_PLACE.includes(codeOf(error))) throw error;
    if ((statSync(path, { throwIfNoEntry: false })?.nlink ?? 1) > 1) throw error;
    writeFileSync(path, content);
    // Only its owner may set a file's mode, even to what it is.
    if (options.mode !== undefined && (statSync(path).mode & 0o7777) !== options.mode) chmodSync(path, options.mode);
  }
}

const OWNER_WRITE = 0o200;

/** Runs `replace`. Windows refuses to rename over a read-only file, such as a Git object, so that is made writable first. */
export function overReadOnly(path: string, replace: () => void): void {
  const stats = process.platform === 'win32' ? lstatOf(path) : undefined;
  const mode = stats?.isFile() && !(stats.mode & OWNER_WRITE) ? stats.mode : undefined;
  if (mode !== undefined) chmodSync(path, mode | OWNER_WRITE);
  try {
    replace();
  } catch (error) {
    if (mode !== undefined) chmodSync(path, mode);
    throw error;
  }
}

/** Creates or replaces a file in one step, however large it is. If `chunks` throws, nothing has changed. */
export function writeInOneStep(path: string, chunks: Iterable<Buffer>, mode: number): void {
  const temporary = pathOnDisk(join(dirname(path), `.banyan-${randomUUID()}`));
  const descriptor = openSync(temporary, 'wx', mode);
  try {
    try {
      for (const chunk of chunks) writeFileSync(descriptor, chunk);
    } finally {
      closeSync(descriptor);
    }
    overReadOnly(path, () => renameSync(temporary, pathOnDisk(path)));
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** False if the source is no readable regular file. A link in its place is not followed. */
export function copyRegular(from: string, to: string, mode: number): boolean {
  const copied = withRegularFile(from, (descriptor, { size }) => {
    writeInOneStep(to, chunksOf(descriptor, size), mode);
    return true;
  });
  return copied ?? false;
}
