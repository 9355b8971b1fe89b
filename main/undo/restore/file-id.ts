import { createHash } from 'node:crypto';
import { chunksOf } from '../../disk/read.ts';
import { isBlobId } from '../entry.ts';

/** Whether an open file of this size has that id, which is a SHA-256 or a blob id. */
export function hasId(descriptor: number, size: number, id: string): boolean {
  const hash = isBlobId(id) ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
  for (const chunk of chunksOf(descriptor, size)) hash.update(chunk);
  return hash.digest('hex') === id;
}
