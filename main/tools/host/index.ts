// The tool host. It lives inside a session's sandbox, so the kernel judges all that it does, and it holds no policy.
import split from 'split2';
import type { HostReply, HostRequest } from '../protocol.ts';
import { Job } from './job.ts';
import { Shells } from './shell.ts';

let shells: Shells | undefined;

function reply(message: HostReply): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function serve(request: HostRequest): void {
  switch (request.type) {
    case 'configure':
      reply({ type: 'ready' });
      shells = new Shells(() => new Job(request.launcher, request.variables), reply);
      break;
    case 'run':
      shells?.run(request.id, request.command, request.cwd);
      break;
    case 'stop':
      shells?.stop(request.id);
      break;
  }
}

process.on('uncaughtException', (error) => {
  process.stderr.write(error.message);
  process.exit(1);
});

process.stdin
  .pipe(split(JSON.parse))
  .on('data', serve)
  .on('end', () => process.exit());
