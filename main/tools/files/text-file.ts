// Reads and writes text files for the file tools.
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
import { changeBetween } from '../../disk/text-diff.ts';
import type { KnownFiles, SeenFile } from '../protocol.ts';
import type { SandboxOutput } from '../tool.ts';
import { lineEndStyle } from './line-ends.ts';
import { ToolError } from './tool-error.ts';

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

/** The real path of a new file, whose folders this creates. As with the shell's `>`, a dangling link is followed. */
function destinationOf(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    const target = readlinkSync(path);
    return destinationOf(isAbsolute(target) ? target : dirname(path) + sep + target);
  }
  if (!statSync(dirname(path), { throwIfNoEntry: false })) mkdirSync(destinationOf(dirname(path)));
  return join(realpathSync.native(dirname(path)), basename(path));
}

/** Replaces `old`, or creates `path`. The write is an atomic rename, unless that would lose the file's ACL or attributes. */
function writeText(
  path: string,
  old: TextFile | undefined,
  text: string,
  hasOwnAttributes: HasOwnAttributes,
): { path: string; hash: string } {
  const destination = old?.path ?? destinationOf(path);
  const content = old?.bom && !text.startsWith(BOM) ? BOM + text : text;
  // A rename needs only permission on the folder. Check the file too, so that this is refused where the shell would be.
  if (old) accessSync(destination, constants.W_OK);
  // A file with hard links is never written in place, since that would change its other names too.
  if (old && statSync(destination).nlink === 1 && hasOwnAttributes(destination))
    overwriteInPlace(destination, Buffer.from(content));
  else replaceFile(destination, content);
  return { path: destination, hash: hashOf(content) };
}

/** The version of `file` that the model last saw. An instruction file is known by its path in the member, which may be a link. */
export const seenVersionOf = (file: TextFile, path: string, { seen }: KnownFiles): SeenFile | undefined =>
  seen[file.path] ?? seen[path];

export function assertUnchanged(file: TextFile, seen: SeenFile | undefined): void {
  if (seen && seen.hash !== file.hash) {
    throw new ToolError(`${file.path} has changed since you read it, so it was left as it is. Read it again.`);
  }
}

/** Writes `text`, unless the file has it already, and describes the change for the model and the window. */
export function writeAndReport(
  verb: string,
  path: string,
  old: TextFile | undefined,
  text: string,
  hasOwnAttributes: HasOwnAttributes,
): SandboxOutput & Required<Pick<SandboxOutput, 'file'>> {
  if (old?.text === text) {
    return { output: `Unchanged: ${old.path} already has this text.`, file: { path: old.path, hash: old.hash } };
  }
  const wasLinked = old && statSync(old.path).nlink > 1;
  const file = writeText(path, old, text, hasOwnAttributes);
  const [before, after] = [lineEndStyle(old?.text ?? ''), lineEndStyle(text)];
  const lines = [
    `${verb} ${file.path}`,
    before && after && before !== after && `[Its line ends were ${before}, and are now ${after}.]`,
    wasLinked && '[It was a hard link, and is now a file of its own. Its other names keep the old text.]',
  ];
  return {
    output: lines.filter(Boolean).join('\n'),
    file,
    change: changeBetween(old?.text ?? '', text, undefined, 'compared'),
  };
}
