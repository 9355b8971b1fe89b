import { homedir } from 'node:os';
import { isAbsolute, resolve, sep } from 'node:path';
import type { ToolResult } from '../../app/agent.ts';
import type { Refusal } from '../../app/sandbox.ts';
import { closedRemark } from '../sandbox/home/closed-paths.ts';
import type { Launch } from '../sandbox/launch.ts';
import { backgroundLogOf } from '../session/background-logs.ts';
import type { RunningList } from '../session/running.ts';
import { DEFAULT_TIMEOUT_SECONDS, type ToolUse } from '../tools/definitions.ts';
import type { Knowledge, Task } from '../tools/protocol.ts';
import { refusalWithoutDirectory } from '../tools/session-directory.ts';
import type { TaskResult, Tasks } from '../tools/tasks.ts';
import type { ToolHost } from '../tools/tool-host.ts';
import type { ToolHosts } from '../tools/tool-hosts.ts';
import type { Effect, Recording } from '../undo/recording.ts';
import { isPresent, membersOf } from './context.ts';

export interface CallScope {
  readonly sessionId: string;
  readonly callId: string;
  readonly signal: AbortSignal;
  readonly recording: Recording;
}

export type HostToolUse = Exclude<ToolUse, { name: 'request_access' }>;

export const NOT_RUN: ToolResult = { outcome: 'stopped', output: '', remark: 'Not run: the turn was stopped.' };

/** These tools need no snapshot. */
export const onlyReads = (tool: string): boolean => ['read_file', 'glob', 'grep'].includes(tool);

const REFUSED: Record<Exclude<Refusal['reason'], 'closed'>, string> = {
  outside: 'it is outside the workspace. If the task needs it, call request_access',
  'read-only-member': 'its member is read-only. If the task needs it, call request_access',
  'read-only-mode': 'this session is read-only',
  protected: 'it is protected',
  'git-config':
    "Git's config and hooks are read-only, because they make Git run programs outside the sandbox. Use git -c for a setting that one command needs. For the rest, such as a remote, call request_access with that one command",
  withheld: 'its member is withheld',
};

/** Not normalised: after a link, `..` means what the kernel says, as it does in the shell. */
export function absolutePath(cwd: string, path: string): string {
  const expanded = path.replace(/^~(?=$|[\\/])/, homedir);
  // Windows itself resolves `..` by the text, and `\\code` by the current drive.
  if (sep === '\\') return resolve(cwd, expanded);
  return isAbsolute(expanded) ? expanded : cwd + sep + expanded;
}

function taskFor({ name, input }: HostToolUse, launch: Launch, callId: string, knowledge: () => Knowledge): Task {
  const absolute = (path: string): string => absolutePath(launch.grant.policy.cwd, path);
  if (name === 'shell') {
    const logFile = input.background ? backgroundLogOf(launch.temp, callId) : undefined;
    return {
      tool: name,
      command: input.command,
      cwd: input.directory ? absolute(input.directory) : launch.grant.policy.cwd,
      logFile,
    };
  }
  if (name === 'glob' || name === 'grep') {
    const roots = input.path
      ? [absolute(input.path)]
      : membersOf(launch.grant)
          .filter(isPresent)
          .map(({ path }) => path);
    return { ...input, tool: name, roots };
  }
  return { ...input, tool: name, path: absolute(input.path), ...(name !== 'read_file' && knowledge()) } as Task;
}

function resultOf(
  { outcome, answer, durationMs, refusals, isUnreachable, wantedNetwork }: TaskResult,
  task: Task,
  timedOutAfter: number | undefined,
): ToolResult {
  const { exitCode, output, background, file, change } = answer;
  const isShell = task.tool === 'shell';
  const remarks = [
    outcome === 'stopped' &&
      (timedOutAfter ? `Timed out after ${timedOutAfter} s, and was stopped.` : 'Stopped by the user.'),
    outcome === 'interrupted' &&
      'Interrupted: the workspace or its mode changed, so this call was stopped. It may have run in part.',
    background &&
      `It is still running in the background${isShell && task.logFile ? `, and its output goes to ${task.logFile}` : ''}.`,
    isUnreachable &&
      "With the network off, a server in it answers your later commands only, and not the user's browser or terminals. If they need it, ask for the network and start it again.",
    wantedNetwork &&
      "The network is off, and that includes the user's own servers and proxy. If the task needs it, call request_access.",
    ...refusals.map((refusal) =>
      refusal.reason === 'closed'
        ? closedRemark(refusal)
        : `The sandbox refused a write to ${refusal.path}: ${REFUSED[refusal.reason]}.`,
    ),
  ];
  const ended = exitCode ? 'failed' : 'done';
  return {
    outcome: outcome === 'exited' ? ended : outcome === 'stopped' && timedOutAfter ? 'timed-out' : outcome,
    output,
    remark: remarks.filter(Boolean).join(' ') || undefined,
    refusals,
    file,
    change,
    ...(isShell && { exitCode: exitCode ?? undefined, durationMs, background, isUnreachable, wantedNetwork }),
  };
}

/** Runs the model's calls in the session's tool host. */
export class Toolbox {
  constructor(
    private readonly hosts: ToolHosts,
    private readonly tasks: Tasks,
    private readonly running: RunningList,
    private readonly directoryOf: (sessionId: string) => string,
  ) {}

  run(scope: CallScope, use: HostToolUse, knowledge: () => Knowledge): Promise<ToolResult> {
    const timeout = use.name === 'shell' ? use.input.timeout : undefined;
    const run = (): Promise<ToolResult> =>
      this.hosts.use(
        scope.sessionId,
        (host) =>
          refusalWithoutDirectory(use, host.launch.grant.policy) ??
          this.runIn(host, scope, taskFor(use, host.launch, scope.callId, knowledge), timeout),
      );
    return onlyReads(use.name) ? run() : scope.recording.track(this.effectOf(scope, use), run);
  }

  runUnconfined(scope: CallScope, command: string, cwd: string): Promise<ToolResult> {
    const run = (): Promise<ToolResult> =>
      this.hosts.unconfined(scope.sessionId, async (host) => {
        const result = await this.runIn(host, scope, { tool: 'shell', command, cwd });
        return result.background
          ? { ...result, background: false, remark: 'What it left running was stopped.' }
          : result;
      });
    return scope.recording.track({ kind: 'execute', command, isUnconfined: true, isRunning: () => false }, run);
  }

  private effectOf({ sessionId, callId }: CallScope, { name, input }: HostToolUse): Effect {
    return name === 'write_file' || name === 'edit_file'
      ? { kind: 'write', path: absolutePath(this.directoryOf(sessionId), input.path) }
      : {
          kind: 'execute',
          command: 'command' in input ? input.command : '',
          isRunning: () => this.running.list().some(({ id }) => id === callId),
        };
  }

  private async runIn(
    host: ToolHost,
    { callId, signal }: CallScope,
    task: Task,
    seconds = DEFAULT_TIMEOUT_SECONDS,
  ): Promise<ToolResult> {
    if (signal.aborted) return NOT_RUN;
    const stop = (): void => void this.running.stop(callId);
    let timedOutAfter: number | undefined;
    const timer = setTimeout(() => {
      timedOutAfter = seconds;
      stop();
    }, seconds * 1000);
    signal.addEventListener('abort', stop);
    const result = await this.tasks.run(host, callId, task);
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    if (result.failure) throw result.failure;
    return resultOf(result, task, timedOutAfter);
  }
}
