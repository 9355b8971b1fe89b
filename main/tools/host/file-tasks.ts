// Runs the tasks that are not shell commands, inside the tool host.
import { readdirSync, statSync } from 'node:fs';
import { getSystemErrorMessage } from 'node:util';
import type { LineRange } from '../../../app/events/results.ts';
import { linesOf, withLf } from '../files/line-ends.ts';
import { readText } from '../files/text-file.ts';
import type { Answer, ExcerptTask, ToolTask } from '../protocol.ts';
import type { SandboxContext, SandboxOutput, SandboxTool } from '../tool.ts';

type HostServices = Pick<SandboxContext, 'ripgrep' | 'hasOwnAttributes' | 'signal'>;

const MAX_ERROR_LENGTH = 10_000;

function readExcerpt({ path, length }: ExcerptTask): SandboxOutput {
  const cut = (text: string): SandboxOutput => ({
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
  const start = cut(withLf(text));
  const unseen: LineRange[] = start.isCut ? [[start.output.split('\n').length, linesOf(text).length]] : [];
  return { ...start, file: { ...file, unseen } };
}

async function runTool({ name, input, paths, roots, known }: ToolTask, services: HostServices): Promise<SandboxOutput> {
  // Loaded at first use, so that a host which only runs commands starts without the tools and their schemas.
  const { findTool } = await import('../list.ts');
  return (findTool(name) as SandboxTool).run(input, { ...services, paths, roots, known });
}

/** Never rejects. A system error is worded as a shell would word it, and names the requested path, not a temporary file. */
export async function runFileTask(task: ToolTask | ExcerptTask, services: HostServices): Promise<Answer> {
  try {
    const output = task.type === 'tool' ? await runTool(task, services) : readExcerpt(task);
    return { ...output, exitCode: 0, background: false };
  } catch (error) {
    const { errno, code, message, path } = error as NodeJS.ErrnoException;
    const subject = task.type === 'tool' ? `${task.name}: '${task.paths[0] ?? path}'` : `'${task.path}'`;
    const output = errno ? `${subject}: ${getSystemErrorMessage(errno)} (${code})` : message;
    return { output: output.slice(0, MAX_ERROR_LENGTH), exitCode: 1, background: false, isMissing: code === 'ENOENT' };
  }
}
