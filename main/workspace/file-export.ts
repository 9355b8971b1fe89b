import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { applyEdits, findNodeAtLocation, modify, visit } from 'jsonc-parser';
import type { Member } from '../../app/workspace.ts';
import { foldersIn, readWorkspaceText, treeOf } from './workspace-file.ts';

const NEW_FILE = '{\n\t"folders": [],\n\t"settings": {}\n}\n';

/** Relative to the file and with forward slashes, so that it works on every system. Absolute on another drive. */
export function entryPath(folder: string, file: string, windows: boolean): string {
  const paths = windows ? win32 : posix;
  return paths.relative(paths.dirname(file), folder).replaceAll(paths.sep, '/') || '.';
}

function withFolders(text: string, file: string): string {
  const root = treeOf(text, file);
  const lacksThem = root?.type === 'object' && !findNodeAtLocation(root, ['folders']);
  return lacksThem ? applyEdits(text, modify(text, ['folders'], [], { getInsertionIndex: () => 0 })) : text;
}

/** What `file` is to hold. Of a file that is there, only the entries of `folders` are replaced. */
export async function exportedText(members: readonly Member[], file: string): Promise<string> {
  const old = existsSync(file) ? await readWorkspaceText(file) : '';
  const text = old.trim() === '' ? NEW_FILE : withFolders(old, file);
  const { offset, length } = foldersIn(text, file);
  const list = text.slice(offset, offset + length);

  // The library's own edit would drop the comments in the list, which is where people park folders.
  const comments: string[] = [];
  visit(list, { onComment: (start, size) => void comments.push(list.slice(start, start + size)) });
  const entries = members.map(({ spelling, alias }, index) => {
    const name = alias ? `"name": ${JSON.stringify(alias)}, ` : '';
    const path = JSON.stringify(entryPath(spelling, file, process.platform === 'win32'));
    return `{ ${name}"path": ${path} }${index < members.length - 1 ? ',' : ''}`;
  });
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '\t';
  const lineStart = (text.includes('\r\n') ? '\r\n' : '\n') + indent;
  const content = ['[', ...[...entries, ...comments].map((line) => indent + line), ']'].join(lineStart);
  return applyEdits(text, [{ offset, length, content }]);
}
