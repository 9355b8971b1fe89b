import { randomUUID } from 'node:crypto';
import { chmodSync, closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathOnDisk } from '../disk/file-names.ts';
import { chunksOf, lstatOf, withRegularFile } from '../disk/read.ts';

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
