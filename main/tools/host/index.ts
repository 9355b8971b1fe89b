// The tool host's entry point. The host runs inside a session's sandbox and holds no policy, because the kernel checks
// everything that it does.

import { readdirSync, statSync } from 'node:fs';
import { getSystemErrorMessage } from 'node:util';
import split from 'split2';
import type { LineRange } from '../../../app/events/results.ts';
import { attributeCheckUsing } from '../../disk/attributes.ts';
import { linesOf, withLf } from '../files/line-ends.ts';
import { readText } from '../files/text-file.ts';
import type { Answer, ExcerptTask, HostReply, HostRequest, HostSetup, ToolTask } from '../protocol.ts';
import type { SandboxContext, SandboxOutput, SandboxTool } from '../tool.ts';
import { overLoopback, overPipes } from './channel.ts';
import { Job, type StartJob } from './job.ts';
import { Shells } from './shell.ts';
import { waitingShell } from './waiting-shell.ts';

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

async function runTool(
  { name, input, paths, roots, knownFiles }: ToolTask,
  services: HostServices,
): Promise<SandboxOutput> {
  // Loaded at first use, so that a host which only runs commands starts without the tools and their schemas.
  const { findTool } = await import('../list.ts');
  return (findTool(name) as SandboxTool).run(input, { ...services, paths, roots, knownFiles });
}

/** Never rejects. A system error is worded as a shell would word it, and names the requested path, not a temporary file. */
async function runFileTask(task: ToolTask | ExcerptTask, services: HostServices): Promise<Answer> {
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

// Otherwise, Electron's `fs` would treat a member's `.asar` file as a folder.
process.noAsar = true;

function reply(message: HostReply): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function createRequestHandler({
  launcher,
  ripgrep,
  shell,
  variables,
  forbidsNamedPipes,
}: HostSetup): Promise<(request: HostRequest) => void> {
  const channel = forbidsNamedPipes ? await overLoopback() : overPipes;
  const startJob: StartJob = (argv, mayRunAgain) => new Job(launcher, argv, variables, channel, mayRunAgain);
  reply({ type: 'ready' });
  const shells = new Shells(startJob, waitingShell(shell), reply);
  const programs = {
    ripgrep: (args: readonly string[]) => startJob([ripgrep, ...args]),
    hasOwnAttributes: attributeCheckUsing(launcher),
  };
  const fileTasks = new Map<string, AbortController>();

  async function answer(id: string, task: ToolTask | ExcerptTask): Promise<void> {
    const abortController = new AbortController();
    fileTasks.set(id, abortController);
    reply({
      type: 'answer',
      id,
      answer: await runFileTask(task, { ...programs, signal: abortController.signal }),
    });
    fileTasks.delete(id);
  }

  return (request) => {
    if (request.type === 'stop') {
      shells.stop(request.id);
      fileTasks.get(request.id)?.abort();
    } else if (request.type === 'run') {
      if (request.task.type === 'command') shells.run(request.id, request.task);
      else void answer(request.id, request.task);
    }
  };
}

process.on('uncaughtException', (error) => {
  process.stderr.write(error.message);
  process.exit(1);
});

const requests = process.stdin.pipe(split(JSON.parse));
requests.once('data', async (setup: HostSetup) => {
  requests.pause();
  requests.on('data', await createRequestHandler(setup)).resume();
});
requests.on('end', () => process.exit());
