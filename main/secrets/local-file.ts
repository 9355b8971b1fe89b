// Reads a member's file from outside the sandbox, where a FIFO must not block and a link must not lead to a network
// share.
import { lstatSync, readlinkSync } from 'node:fs';
import { join, parse, sep } from 'node:path';
import { readRegularFile, tryLstat } from '../disk/read.ts';
import { localPaths } from '../git/layout.ts';

const MAX_LINKS = 20;

/**
 * Resolves the links in `folder/name` one at a time, because Windows sends the user's credentials to any share that is
 * accessed. Returns undefined if a link leads to a share, or to a missing or inaccessible path.
 */
export function resolveLocalPath(folder: string, name: string): string | undefined {
  try {
    return followLinks(folder, name);
  } catch {
    return undefined;
  }
}

function followLinks(folder: string, name: string): string | undefined {
  let [current, remaining] = [folder, [name]];
  for (let links = 0; remaining.length > 0; ) {
    const next = join(current, remaining.shift() as string);
    if (!lstatSync(next).isSymbolicLink()) {
      current = next;
      continue;
    }
    const [target] = localPaths(current, [readlinkSync(next)]);
    if (!target || ++links > MAX_LINKS) return undefined;
    current = parse(target).root;
    remaining = [...target.slice(current.length).split(sep), ...remaining];
  }
  return current;
}

/**
 * Reads a file. Returns undefined if it is missing, unreadable, empty, larger than `maxBytes`, not a regular file, or
 * on a share.
 */
export function readLocalFile(folder: string, name: string, maxBytes: number): Buffer | undefined {
  const path = resolveLocalPath(folder, name);
  // The `lstat` keeps a device from being opened. `readRegularFile` checks again, since the file can be swapped in between.
  const bytes = path && tryLstat(path)?.isFile() ? readRegularFile(path, maxBytes)?.bytes : undefined;
  return bytes?.length ? bytes : undefined;
}
