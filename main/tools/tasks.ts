import { dirname } from 'node:path';
import type { CommandResult } from '../../app/events/results.ts';
import type { Refusal } from '../../app/sandbox.ts';
import { removeForbidden } from '../sandbox/git-protection.ts';
import type { Grant } from '../sandbox/grant.ts';
import { closedAt, findClosedPaths } from '../sandbox/home/closed-paths.ts';
import { findRefusals, mentionsNetworkError, onePerFolder } from '../sandbox/refusals.ts';
import type { SessionLog } from '../session/log.ts';
import type { RunningList, Stoppable } from '../session/running.ts';
import { isSearch, pathsReadBy } from './closed-files.ts';
import { directoriesOf } from './command-directories.ts';
import type { Answer, CommandTask, Task, ToolTask } from './protocol.ts';
import type { TaskEnd, ToolHost } from './tool-host.ts';

export interface TaskResult extends Omit<TaskEnd, 'outcome'> {
  readonly outcome: CommandResult['outcome'];
  readonly durationMs: number;
  readonly refusals: readonly Refusal[];
  readonly isUnreachable?: boolean;
  readonly wantedNetwork?: boolean;
}

const LABEL_LENGTH = 300;

/** The reads and writes that the sandbox refused, as far as a task's answer shows them. */
function refusalsOf(task: Task, { output, exitCode }: Answer, grant: Grant): Refusal[] {
  if (task.type === 'command') {
    const directories = (): string[] => directoriesOf(task, grant.policy.members);
    const writes = findRefusals(output, directories, grant);
    const reads = findClosedPaths({ output, command: writes.length === 0 ? task.command : '' }, directories, grant);
    return onePerFolder([...writes, ...reads.filter((read) => !writes.some(({ path }) => path === read.path))]);
  }
  if (isSearch(task)) return pathsReadBy(task).flatMap((root) => closedAt(root, grant) ?? []);
  if (exitCode === 0) return [];
  const reads = pathsReadBy(task).flatMap((path) => closedAt(path, grant) ?? []);
  const mayWrite = task.type === 'tool' && task.kind !== 'read';
  return reads.length === 0 && mayWrite ? findRefusals(output, () => [], grant) : reads;
}

/** Runs a task in a tool host: streams its output, lists it under Running while it lives, and explains what was refused. */
export class Tasks {
  constructor(
    private readonly log: SessionLog,
    private readonly running: RunningList,
  ) {}

  /** Hands the task over synchronously. `running.stop(id)` stops it. The promise never rejects. */
  run(host: ToolHost, id: string, task: CommandTask | ToolTask): Promise<TaskResult> {
    const { sessionId, launch } = host;
    const result = Promise.withResolvers<TaskResult>();
    const gone = Promise.withResolvers<void>();
    const began = performance.now();
    const label = (task.type === 'command' ? task.command : `${task.name} ${task.paths[0] ?? ''}`).slice(
      0,
      LABEL_LENGTH,
    );
    let wasStopped = false;
    const stop = (): Promise<void> => {
      wasStopped = true;
      host.stop(id);
      return gone.promise;
    };
    const item: Stoppable = { id, kind: 'command', sessionId, label, startedAt: Date.now(), stop };

    const resultOf = ({ outcome, answer, failure }: TaskEnd): TaskResult => {
      // A file tool that answered has done its work, whatever was asked meanwhile.
      const isStopped = wasStopped && outcome !== 'failed' && (task.type === 'command' || answer.exitCode !== 0);
      const hasFailed = task.type === 'command' && !isStopped && Boolean(answer.exitCode);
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
