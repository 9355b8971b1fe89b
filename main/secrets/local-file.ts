// Reads a file in a member from outside the sandbox, where a FIFO must not block and a link must not reach a share.
import { lstatSync, readlinkSync } from 'node:fs';
import { join, parse, sep } from 'node:path';
import { readRegular, tryLstat } from '../disk/read.ts';
import { localPaths } from '../git/layout.ts';

const MAX_LINKS = 20;

/**
 * Where `name` in `folder` leads. Links are followed one by one, because Windows sends the user's credentials to any
 * share that is looked at. Undefined if one leads to a share, or to nothing that can be looked at.
 */
export function localTarget(folder: string, name: string): string | undefined {
  try {
    return followLinks(folder, name);
  } catch {
    return undefined;
  }
}

function followLinks(folder: string, name: string): string | undefined {
  let [current, left] = [folder, [name]];
  for (let links = 0; left.length > 0; ) {
    const next = join(current, left.shift() as string);
    if (!lstatSync(next).isSymbolicLink()) {
      current = next;
      continue;
    }
    const [target] = localPaths(current, [readlinkSync(next)]);
    if (!target || ++links > MAX_LINKS) return undefined;
    current = parse(target).root;
    left = [...target.slice(current.length).split(sep), ...left];
  }
  return current;
}

/** Undefined for what is missing, unreadable, empty, larger than `maxBytes`, not a regular file, or on a share. */
export function readLocalFile(folder: string, name: string, maxBytes: number): Buffer | undefined {
  const path = localTarget(folder, name);
  // The `lstat` keeps a device from being opened. `readRegular` checks again, since the file can be swapped in between.
  const bytes = path && tryLstat(path)?.isFile() ? readRegular(path, maxBytes)?.bytes : undefined;
  return bytes?.length ? bytes : undefined;
}
