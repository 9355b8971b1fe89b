import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { Failure } from '../../app/failure.ts';
import type { FilePreview } from '../../app/search.ts';
import { codeOf } from '../disk/error-code.ts';
import { isInReach, type Reach } from './reach.ts';

const MAX_BYTES = 128 * 1024;
const MAX_LINES = 2000;
const BYTE_ORDER_MARKS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };
/** Tried in order. The second is what Chinese Windows writes, and the last takes any bytes. */
const ENCODINGS = ['utf-8', 'gb18030', 'windows-1252'];

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure('not-found', 'failure.previewUnreadable', { path, detail: codeOf(error) });
  };
}

/** The real path of a regular file that lies in a member, whatever links lead to it. */
export async function requireMemberFile(reach: Reach, path: string): Promise<string> {
  const real = isAbsolute(path) ? await realpath(path).catch(unreadable(path)) : undefined;
  if (real === undefined || !isInReach(reach, real)) throw new Failure('invalid', 'failure.notInMember', { path });
  const stats = await stat(real).catch(unreadable(path));
  if (!stats.isFile()) throw new Failure('invalid', 'failure.previewNotFile', { path });
  return real;
}

/** Undefined if the bytes are not in that encoding. A character that the cut split is dropped. */
function decode(head: Buffer, encoding: string, isCut: boolean): string | undefined {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    return decoder.decode(head, { stream: isCut });
  } catch {
    return undefined;
  }
}

function previewOf(head: Buffer, bytes: number): FilePreview {
  const marked = BYTE_ORDER_MARKS[head.toString('hex', 0, 2)];
  const isCut = bytes > head.length;
  for (const encoding of marked ? [marked] : ENCODINGS) {
    const text = decode(head, encoding, isCut);
    if (text === undefined) continue;
    if (text.includes('\0')) break;
    const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
    const shown = lines.slice(0, MAX_LINES).join('\n');
    return { kind: 'text', bytes, text: shown, encoding, isCut: isCut || lines.length > MAX_LINES };
  }
  return { kind: 'binary', bytes };
}

export async function readPreview(realPath: string): Promise<FilePreview> {
  // A command may have put a link or a pipe there since it was checked.
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(realPath, flags).catch(unreadable(realPath));
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(MAX_BYTES), 0, MAX_BYTES, 0).catch(unreadable(realPath));
    return previewOf(buffer.subarray(0, bytesRead), (await file.stat()).size);
  } finally {
    await file.close();
  }
}
