import { randomBytes } from 'node:crypto';

/**
 * Returns a random id. It is short because a workspace's id is part of its temp path, and a Unix socket's path is
 * limited to 108 bytes.
 */
export function newId(): string {
  return randomBytes(8).toString('hex');
}
