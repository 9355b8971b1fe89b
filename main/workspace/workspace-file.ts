// The text of a `.code-workspace` file: JSON with comments and trailing commas.

import { readFile, stat } from 'node:fs/promises';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { Failure } from '../../app/failure.ts';
import { codeOf } from '../disk/error-code.ts';
import { decodeText, withoutBom } from '../disk/text.ts';

const MAX_MEGABYTES = 2;

/** Without its byte order mark. */
export async function readWorkspaceText(path: string): Promise<string> {
  const unreadable = (error: unknown): never => {
    throw new Failure('invalid', 'failure.fileUnreadable', { path, detail: codeOf(error) });
  };
  // Asked before it is opened: opening a pipe would wait for ever.
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) throw new Failure('invalid', 'failure.previewNotFile', { path });
  if (stats.size > MAX_MEGABYTES * 2 ** 20) {
    throw new Failure('invalid', 'failure.fileTooLarge', { path, limit: MAX_MEGABYTES });
  }
  const { text } = decodeText(await readFile(path).catch(unreadable));
  if (text === undefined) throw new Failure('invalid', 'failure.fileEncoding', { path });
  return withoutBom(text);
}

export function positionAt(text: string, offset: number): { readonly line: number; readonly column: number } {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** The parser would go on past an error, and so leave folders out unnoticed. */
export function treeOf(text: string, path: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const detail = printParseErrorCode(first.error);
    const isEscape = detail === 'InvalidEscapeCharacter' || detail === 'InvalidUnicode';
    const values = { path, detail, ...positionAt(text, first.offset) };
    throw new Failure('invalid', isEscape ? 'failure.fileBackslash' : 'failure.fileSyntax', values);
  }
  return root;
}

/** The file's `folders` array. */
export function foldersIn(text: string, path: string): Node {
  const root = treeOf(text, path);
  const properties = root?.type === 'object' ? (root.children ?? []) : [];
  const [list, ...others] = properties.flatMap(({ children: [key, value] = [] }) =>
    key?.value === 'folders' && value ? [value] : [],
  );
  if (list?.type !== 'array' || others.length > 0) throw new Failure('invalid', 'failure.fileShape', { path });
  return list;
}
