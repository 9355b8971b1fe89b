import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { Failure } from '../../app/failure.ts';
import type { Translate } from '../../app/messages/index.ts';
import type { Refusal } from '../../app/sandbox.ts';
import type { CommandResult } from '../../app/session.ts';
import { findRefusals } from '../sandbox/refusals.ts';
import type { SessionLog } from '../session/log.ts';
import type { RunningList, Stoppable } from '../session/running.ts';
import { newId } from '../store/ids.ts';
import type { ShellEnd, ToolHost } from './tool-host.ts';
import { removeForbidden, type ToolHosts } from './tool-hosts.ts';

const LABEL_LENGTH = 300;

/** Where the command may have been when it named a relative path: each plain `cd` in it, latest first. */
function directoriesOf(command: string, cwd: string): string[] {
  const targets = command.matchAll(/(?:^|[\s;&|(])(?:cd|pushd|git -C|make -C)\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g);
  const visited = [...targets].map((target) =>
    resolve(
      cwd,
      target
        .slice(1)
        .join('')
        .replace(/^~(?=\/|$)/, homedir),
    ),
  );
  return [...visited.reverse(), cwd];
}

/** Runs shell commands in a session's tool host, and keeps them in its log and in the Running list. */
export class Commands {
  constructor(
    private readonly hosts: ToolHosts,
    private readonly log: SessionLog,
    private readonly running: RunningList,
    private readonly t: Translate,
  ) {}

  /** The composer's `!command`. */
  async run(sessionId: string, command: string): Promise<CommandResult> {
    if (command.includes('\0')) throw new Failure('invalid', 'failure.nulInCommand');
    return await this.hosts.use(sessionId, (host) => {
      const callId = newId();
      const { isCwdMissing, grant, cwd } = host.launch;
      if (isCwdMissing) this.log.append(sessionId, { type: 'notice', about: 'cwd-missing', path: grant.policy.cwd });
      this.log.append(sessionId, { type: 'command', callId, command });
      const { promise, resolve: succeed, reject } = Promise.withResolvers<CommandResult>();
      this.start(host, callId, command, cwd, (result, failure) => {
        try {
          this.log.append(sessionId, { type: 'command-result', callId, ...result });
          if (failure) reject(failure);
          else succeed(result);
        } catch (error) {
          reject(error);
        }
      });
      return promise;
    });
  }

  /** `onResult` is called synchronously as the shell ends, so a drain finds the result already logged. */
  private start(
    host: ToolHost,
    id: string,
    command: string,
    cwd: string,
    onResult: (result: CommandResult, failure?: Failure) => void,
  ): void {
    const { sessionId, launch } = host;
    const gone = Promise.withResolvers<void>();
    const began = performance.now();
    let wasStopped = false;
    const item: Stoppable = {
      id,
      kind: 'command',
      sessionId,
      label: command.slice(0, LABEL_LENGTH),
      startedAt: Date.now(),
      stop: () => {
        wasStopped = true;
        host.stop(id);
        return gone.promise;
      },
    };

    const resultOf = (end: ShellEnd): CommandResult => {
      const exited = end.outcome === 'exited' && !wasStopped ? end : undefined;
      const planted = removeForbidden(launch.grant).map(
        (path): Refusal => ({ path, reason: 'protected', folder: dirname(path) }),
      );
      return {
        outcome: wasStopped && end.outcome !== 'failed' ? 'stopped' : end.outcome,
        exitCode: exited?.exitCode ?? null,
        output: end.output,
        durationMs: Math.round(performance.now() - began),
        refusals: [...findRefusals(end.output, () => directoriesOf(command, cwd), launch.grant), ...planted],
        background: exited?.background ?? false,
        ...(end.outcome === 'failed' && { message: this.t(end.failure.key, end.failure.values) }),
      };
    };

    host.run({
      id,
      command,
      cwd,
      onOutput: (text, replace) => this.log.showOutput(sessionId, id, text, replace),
      onEnd: (end) => {
        if (end.outcome === 'exited' && end.background) this.running.set({ ...item, kind: 'background' });
        onResult(resultOf(end), end.outcome === 'failed' ? end.failure : undefined);
      },
      onGone: () => {
        this.running.delete(id);
        gone.resolve();
      },
    });
    this.running.set(item);
  }
}
