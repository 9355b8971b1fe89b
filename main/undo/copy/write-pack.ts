// Copies files into a new pack.
import { createHash, randomUUID } from 'node:crypto';
import { closeSync, fstatSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../disk/error-code.ts';
import { chunksOf, withRegularFile } from '../../disk/read.ts';
import { PACKS } from '../backup-layout.ts';
import { hasId } from '../entry.ts';

export interface CopyRequest {
  readonly path: string;
  /** If the file has one of these ids, it needs no copy. */
  readonly known: readonly string[];
}

export interface Copy {
  readonly id: string;
  /** Its ctime once it had been read. */
  readonly changedAt: number;
  /** Of its bytes in the pack. Left out if its id was known. */
  readonly length?: number;
}

export interface CopyReply {
  /** Holds the copies end to end, in the order of the requests. */
  readonly pack?: string;
  /** Null for a file that could not be read. */
  readonly copies: readonly (Copy | null)[];
}

/** These are about the file that is read. Any other, such as a full disk, fails the whole snapshot. */
const UNREADABLE = ['EIO', 'EBUSY', 'EACCES', 'EPERM', 'EAGAIN', 'ESTALE', 'UNKNOWN'];

export function copy(files: string, requests: readonly CopyRequest[]): CopyReply {
  const name = randomUUID();
  let pack: number | undefined;
  let packLength = 0;

  function append(descriptor: number, size: number): Omit<Copy, 'changedAt'> {
    pack ??= openSync(join(files, PACKS, name), 'wx', 0o600);
    const hash = createHash('sha256');
    let length = 0;
    for (const chunk of chunksOf(descriptor, size)) {
      hash.update(chunk);
      for (let done = 0; done < chunk.length; )
        done += writeSync(pack, chunk, done, chunk.length - done, packLength + length + done);
      length += chunk.length;
    }
    packLength += length;
    return { id: hash.digest('hex'), length };
  }

  function copyOne({ path, known }: CopyRequest): Copy | null {
    try {
      const copied = withRegularFile(path, (descriptor, { size }) => {
        const id = known.find((candidate) => hasId(descriptor, size, candidate));
        return { ...(id ? { id } : append(descriptor, size)), changedAt: fstatSync(descriptor).ctimeMs };
      });
      return copied ?? null;
    } catch (error) {
      if (UNREADABLE.includes(codeOf(error))) return null;
      throw error;
    }
  }

  try {
    const copies = requests.map(copyOne);
    if (pack !== undefined) ftruncateSync(pack, packLength);
    return { pack: pack === undefined ? undefined : name, copies };
  } finally {
    if (pack !== undefined) closeSync(pack);
  }
}
