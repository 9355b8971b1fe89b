// The tool host. It lives inside a session's sandbox, so the kernel judges all that it does, and it holds no policy.
import split from 'split2';
import type { FileTask, HostReply, HostRequest, HostSetup } from '../protocol.ts';
import { runFileTool } from './file-tools.ts';
import { Job } from './job.ts';
import { Shells } from './shell.ts';

function reply(message: HostReply): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function serverFor({ launcher, ripgrep, variables }: HostSetup): (request: HostRequest) => void {
  reply({ type: 'ready' });
  const shells = new Shells(() => new Job(launcher, variables), reply);
  const fileTasks = new Map<string, AbortController>();

  async function answer(id: string, task: FileTask): Promise<void> {
    const stopper = new AbortController();
    fileTasks.set(id, stopper);
    reply({ type: 'answer', id, answer: await runFileTool(task, ripgrep, stopper.signal) });
    fileTasks.delete(id);
  }

  return (request) => {
    if (request.type === 'stop') {
      shells.stop(request.id);
      fileTasks.get(request.id)?.abort();
    } else if (request.type === 'run') {
      if (request.task.tool === 'shell') shells.run(request.id, request.task);
      else void answer(request.id, request.task);
    }
  };
}

process.on('uncaughtException', (error) => {
  process.stderr.write(error.message);
  process.exit(1);
});

const requests = process.stdin.pipe(split(JSON.parse));
requests.once('data', (setup: HostSetup) => requests.on('data', serverFor(setup)));
requests.on('end', () => process.exit());
