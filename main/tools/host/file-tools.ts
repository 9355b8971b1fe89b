import { getSystemErrorMessage } from 'node:util';
import type { HasOwnAttributes } from '../../disk/attributes.ts';
import type { Answer, FileTask } from '../protocol.ts';
import type { StartJob } from './job.ts';
import { excerpt, type FileAnswer, readFile } from './read.ts';
import { glob, grep } from './search.ts';
import { editFile, writeFile } from './write.ts';

/** What the file tools need other programs for. */
interface Programs {
  readonly ripgrep: StartJob;
  readonly hasOwnAttributes: HasOwnAttributes;
}

function perform(
  task: FileTask,
  { ripgrep, hasOwnAttributes }: Programs,
  signal: AbortSignal,
): FileAnswer | Promise<FileAnswer> {
  switch (task.tool) {
    case 'read_file':
      return readFile(task);
    case 'excerpt':
      return excerpt(task);
    case 'write_file':
      return writeFile(task, hasOwnAttributes);
    case 'edit_file':
      return editFile(task, hasOwnAttributes);
    case 'glob':
      return glob(task, { ripgrep, signal, roots: task.roots });
    case 'grep':
      return grep(task, { ripgrep, signal, roots: task.roots });
  }
}

/** A system error is told as a shell would tell it, about the path that was asked for and not about a temporary file. */
export async function runFileTool(task: FileTask, programs: Programs, signal: AbortSignal): Promise<Answer> {
  try {
    return { ...(await perform(task, programs, signal)), exitCode: 0, background: false };
  } catch (error) {
    const { errno, code, message, path } = error as NodeJS.ErrnoException;
    const output = errno ? `${task.tool}: '${task.path ?? path}': ${getSystemErrorMessage(errno)} (${code})` : message;
    return { output: output.slice(0, 10_000), exitCode: 1, background: false, isMissing: code === 'ENOENT' };
  }
}
