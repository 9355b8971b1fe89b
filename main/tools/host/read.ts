import { readdirSync, statSync } from 'node:fs';
import type { ToolInput } from '../definitions.ts';
import type { Answer } from '../protocol.ts';
import { readText, ToolError } from './text-file.ts';

export type FileAnswer = Omit<Answer, 'exitCode' | 'background'>;

const DEFAULT_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const MAX_LENGTH = 50_000;

export function readFile({ path, offset = 1, limit = DEFAULT_LINES }: ToolInput<'read_file'>): FileAnswer {
  const { text, bom: _, ...file } = readText(path);
  if (text === '') return { output: '[The file is empty.]', file };
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  if (offset > lines.length) throw new ToolError(`${path} has only ${lines.length} lines.`);

  let output = '';
  let number = offset;
  for (; number <= lines.length && number < offset + limit && output.length < MAX_LENGTH; number++) {
    const line = lines[number - 1] as string;
    output += `${number}\t${line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}[… line cut]` : line}\n`;
  }
  if (number <= lines.length) output += `[${lines.length} lines in all. To go on, read with offset ${number}.]`;
  return { output: output.toWellFormed(), file };
}

export function excerpt({ path, length }: { path: string; length: number }): FileAnswer {
  const cut = (text: string): FileAnswer => ({
    output: text.slice(0, length).toWellFormed(),
    isCut: text.length > length,
  });
  if (statSync(path).isDirectory()) {
    return cut(
      readdirSync(path, { withFileTypes: true })
        .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''))
        .join('\n'),
    );
  }
  const { text, bom: _, ...file } = readText(path);
  return { ...cut(text.replaceAll('\r\n', '\n')), file };
}
