import { hash } from 'node:crypto';
import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { type HasOwnAttributes, overwriteInPlace } from '../../disk/attributes.ts';
import { replaceFile } from '../../disk/replace-file.ts';
import { BOM, decodeText } from '../../disk/text.ts';

/** An expected failure of a tool. Its message is written for the model. */
export class ToolError extends Error {}

const MAX_FILE_BYTES = 20 * 2 ** 20;

export interface TextFile {
  /** Its real path. */
  readonly path: string;
  /** Without the byte order mark. */
  readonly text: string;
  readonly bom: string;
  readonly hash: string;
}

const hashOf = (bytes: Uint8Array | string): string => hash('sha256', bytes);

export function readText(path: string): TextFile {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new ToolError(`${path} is a folder. List it with glob or the shell.`);
  if (!stats.isFile()) throw new ToolError(`${path} is not a regular file.`);
  if (stats.size > MAX_FILE_BYTES) throw new ToolError(`${path} is larger than 20 MB. Use grep or the shell.`);
  const bytes = readFileSync(path);
  const { text: whole, isUtf8 } = decodeText(bytes);
  if (!isUtf8) {
    throw new ToolError(
      `${path} is not UTF-8 text, so it was left as it is. Use the shell, with iconv for another encoding.`,
    );
  }
  if (whole === undefined) throw new ToolError(`${path} is binary or UTF-16, not UTF-8 text, so it was left as it is.`);
  const bom = whole.startsWith(BOM) ? BOM : '';
  return { path: realpathSync.native(path), text: whole.slice(bom.length), bom, hash: hashOf(bytes) };
}

/** Where a new file would land. As for the shell's `>`, that is the target of a link that leads nowhere yet. */
function destinationOf(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    const target = readlinkSync(path);
    return destinationOf(isAbsolute(target) ? target : dirname(path) + sep + target);
  }
  if (!statSync(dirname(path), { throwIfNoEntry: false })) mkdirSync(destinationOf(dirname(path)));
  return join(realpathSync.native(dirname(path)), basename(path));
}

/** Replaces `old`, or creates `path`. That takes one step, unless the step would lose the file's ACL or attributes. */
export function writeText(
  path: string,
  old: TextFile | undefined,
  text: string,
  hasOwnAttributes: HasOwnAttributes,
): { path: string; hash: string } {
  const destination = old?.path ?? destinationOf(path);
  const content = old?.bom && !text.startsWith(BOM) ? BOM + text : text;
  // A rename needs the folder's permission, and the shell needs the file's. The verdict must be the shell's.
  if (old) accessSync(destination, constants.W_OK);
  // In place, a write would also reach the file's other hard links.
  if (old && statSync(destination).nlink === 1 && hasOwnAttributes(destination))
    overwriteInPlace(destination, Buffer.from(content));
  else replaceFile(destination, content);
  return { path: destination, hash: hashOf(content) };
}
