import { release } from 'node:os';
import { join } from 'node:path';
import { app } from 'electron';
import type { Handlers } from '../../app/bridge.ts';
import type { Places } from '../disk/places.ts';
import { LogFile, traceOf } from './log-file.ts';

export const versions = (): string =>
  `Banyan ${app.getVersion()}, Electron ${process.versions.electron}, ${process.platform} ${release()} ${process.arch}`;

/** From here on, every error that main prints or fails to catch, and every process that dies, leaves a trace. */
export function startLog({ data, home }: Places): LogFile {
  const log = new LogFile(join(data, 'logs', 'banyan.log'), home);
  log.write(`start: ${versions()}`);
  const print = console.error;
  console.error = (...parts: unknown[]): void => {
    for (const part of parts) if (part instanceof Error) log.write(`error: ${traceOf(part)}`);
    print(...parts);
  };
  process.on('unhandledRejection', (reason) => console.error(reason));
  process.on('uncaughtExceptionMonitor', (error) => log.write(`uncaught: ${traceOf(error)}`));
  app.on('render-process-gone', (_event, _contents, { reason, exitCode }) =>
    log.write(`window: ${reason} ${exitCode}`),
  );
  app.on('child-process-gone', (_event, { type, reason, exitCode }) => log.write(`${type}: ${reason} ${exitCode}`));
  return log;
}

/** The same handlers, with each failure noted by the name of its call and of its message. */
export function withFailuresLogged(handlers: Handlers, log: LogFile): Handlers {
  const logged = Object.entries(handlers).map(([name, handle]) => [
    name,
    async (request: never): Promise<unknown> => {
      try {
        return await handle(request);
      } catch (error) {
        log.write(`${name}: ${traceOf(error).split('\n', 1)}`);
        throw error;
      }
    },
  ]);
  return Object.fromEntries(logged);
}
