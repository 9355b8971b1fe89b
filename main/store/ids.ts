import { randomBytes } from 'node:crypto';

/** Opaque, and short: a workspace's id is part of its temp path, and a socket's path ends at 108 bytes. */
export function newId(): string {
  return randomBytes(8).toString('hex');
}
