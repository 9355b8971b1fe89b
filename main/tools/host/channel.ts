// The connection between the tool host and a job's launcher: pipes, or loopback TCP where pipes are forbidden.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { startOnSharedConsole } from '../../sandbox/launcher.ts';

export interface Channel {
  readonly child: ChildProcess;
  readonly input: Writable;
  readonly output: Readable;
}

export type OpenChannel = (launcher: string, args: readonly string[], env: NodeJS.ProcessEnv) => Channel;

export const overPipes: OpenChannel = (launcher, args, env) => {
  const child = spawn(launcher, args, { env, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  return { child, input: child.stdin, output: child.stdout };
};

/** How long after a launcher's exit its connection may still arrive. After that, the job's output is closed. */
const CONNECT_GRACE_MS = 1000;

/**
 * Starts a loopback server, for a Windows token that cannot open Node's named pipes. Any program can connect to the
 * server, so each launcher first sends a secret token.
 */
export async function overLoopback(): Promise<OpenChannel> {
  const expected = new Map<string, (socket: Socket) => void>();
  const tokenLength = randomUUID().length;
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    socket.on('error', () => socket.destroy());
    socket.on('readable', function identify() {
      const token = socket.read(tokenLength)?.toString();
      if (token === undefined) return;
      socket.off('readable', identify);
      const accept = expected.get(token) ?? ((stranger) => stranger.destroy());
      expected.delete(token);
      accept(socket);
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const port = String((server.address() as AddressInfo).port);

  return (launcher, args, env) => {
    const token = randomUUID();
    const [input, output] = [new PassThrough(), new PassThrough()];
    expected.set(token, (socket) =>
      input
        .pipe(socket)
        .on('close', () => output.end())
        .pipe(output),
    );
    const child = startOnSharedConsole(launcher, ['--connect', port, token, ...args], { env, stdio: 'ignore' });
    child.on('close', () => setTimeout(() => expected.delete(token) && output.end(), CONNECT_GRACE_MS));
    return { child, input, output };
  };
}
