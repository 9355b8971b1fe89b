import { dirname } from 'node:path';
import type { Refusal } from '../../app/sandbox.ts';
import type { CommandResult } from '../../app/session.ts';
import { removeForbidden } from '../sandbox/git-protection.ts';
import type { Grant } from '../sandbox/grant.ts';
import { closedAt, findClosedPaths } from '../sandbox/home/closed-paths.ts';
import { findRefusals, mentionsNetworkError, onePerFolder } from '../sandbox/refusals.ts';
import type { SessionLog } from '../session/log.ts';
import type { RunningList, Stoppable } from '../session/running.ts';
import { directoriesOf } from './command-directories.ts';
import type { Answer, Task } from './protocol.ts';
import type { TaskEnd, ToolHost } from './tool-host.ts';

export interface TaskResult extends Omit<TaskEnd, 'outcome'> {
  readonly outcome: CommandResult['outcome'];
  readonly durationMs: number;
  readonly refusals: readonly Refusal[];
  readonly isUnreachable?: boolean;
  readonly wantedNetwork?: boolean;
}

const LABEL_LENGTH = 300;

/** What the sandbox kept a task from writing or reading, as far as its answer shows. */
function refusalsOf(task: Task, { output, exitCode }: Answer, grant: Grant): Refusal[] {
  if (task.tool === 'shell') {
    const directories = (): string[] => directoriesOf(task, grant.policy.members);
    const writes = findRefusals(output, directories, grant);
    const reads = findClosedPaths({ output, command: writes.length === 0 ? task.command : '' }, directories, grant);
    return onePerFolder([...writes, ...reads.filter((read) => !writes.some(({ path }) => path === read.path))]);
  }
  if (task.tool === 'glob' || task.tool === 'grep') return task.roots.flatMap((root) => closedAt(root, grant) ?? []);
  if (exitCode === 0) return [];
  const read = task.tool === 'write_file' ? undefined : closedAt(task.path, grant);
  return read ? [read] : /^(write|edit)/.test(task.tool) ? findRefusals(output, () => [], grant) : [];
}

/** Runs a task in a tool host: streams its output, lists it under Running while it lives, and explains what was refused. */
export class Tasks {
  constructor(
    private readonly log: SessionLog,
    private readonly running: RunningList,
  ) {}

  /** Hands the task over synchronously. `running.stop(id)` stops it. The promise never rejects. */
  run(host: ToolHost, id: string, task: Task): Promise<TaskResult> {
    const { sessionId, launch } = host;
    const result = Promise.withResolvers<TaskResult>();
    const gone = Promise.withResolvers<void>();
    const began = performance.now();
    const label = (task.tool === 'shell' ? task.command : `${task.tool} ${task.path ?? ''}`).slice(0, LABEL_LENGTH);
    let wasStopped = false;
    const stop = (): Promise<void> => {
      wasStopped = true;
      host.stop(id);
      return gone.promise;
    };
    const item: Stoppable = { id, kind: 'command', sessionId, label, startedAt: Date.now(), stop };

    const resultOf = ({ outcome, answer, failure }: TaskEnd): TaskResult => {
      // A file tool that answered has done its work, whatever was asked meanwhile.
      const isStopped = wasStopped && outcome !== 'failed' && (task.tool === 'shell' || answer.exitCode !== 0);
      const hasFailed = task.tool === 'shell' && !isStopped && Boolean(answer.exitCode);
      const planted = removeForbidden(launch.grant).map(
        (path): Refusal => ({ path, reason: 'git-config', folder: dirname(path) }),
      );
      return {
        outcome: isStopped ? 'stopped' : outcome,
        answer: isStopped ? { ...answer, exitCode: null, background: false } : answer,
        failure,
        ...(hasFailed && launch.isOffline && mentionsNetworkError(answer.output) && { wantedNetwork: true }),
        ...(answer.background && !isStopped && launch.hasOwnLoopback && { isUnreachable: true }),
        durationMs: Math.round(performance.now() - began),
        refusals: [...refusalsOf(task, answer, launch.grant), ...planted],
      };
    };

    host.run({
      id,
      task,
      label,
      onOutput: (text, replace) => this.log.showOutput(sessionId, id, text, replace),
      onEnd: (end) => {
        if (end.answer.background) this.running.set({ ...item, kind: 'background' });
        result.resolve(resultOf(end));
      },
      onGone: () => {
        this.running.delete(id);
        gone.resolve();
      },
    });
    this.running.set(item);
    return result.promise;
  }
}
