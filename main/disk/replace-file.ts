import { chmodSync, statSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { codeOf } from './error-code.ts';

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
