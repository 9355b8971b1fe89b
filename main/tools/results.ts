// Turns the end of a task into a tool result, with the notes that tell the model what happened and what to do next.
import { textContent } from '../../app/events/content.ts';
import type { ToolResult } from '../../app/events/results.ts';
import type { Refusal } from '../../app/sandbox.ts';
import { closedRemark } from '../sandbox/home/closed-paths.ts';
import type { Task } from './protocol.ts';
import type { TaskResult } from './tasks.ts';

export const NOT_RUN: ToolResult = { outcome: 'stopped', content: [], remark: 'Not run: the turn was stopped.' };

export const failedResult = (message: string): ToolResult => ({ outcome: 'failed', content: textContent(message) });

export const missingDirectoryResult = (cwd: string): ToolResult => ({
  outcome: 'failed',
  content: [],
  remark: `Not run: the session directory, ${cwd}, is missing. Tell the user, who can locate it if it has moved. Do not recreate it. Other members can still be reached by absolute paths, and by the shell's directory field.`,
  missingDirectory: cwd,
});

const REFUSED_BECAUSE: Record<Exclude<Refusal['reason'], 'closed'>, string> = {
  outside: 'it is outside the workspace. If the task needs it, call request_access',
  'read-only-member': 'its member is read-only. If the task needs it, call request_access',
  'read-only-mode': 'this session is read-only',
  protected: 'it is protected',
  'git-config':
    "Git's config and hooks are read-only, because they make Git run programs outside the sandbox. Use git -c for a setting that one command needs. For the rest, such as a remote, call request_access with that one command",
  withheld: 'its member is withheld',
};

/** `timedOutAfter` is in seconds, and is set if the task was stopped for taking too long. */
export function toolResultOf(
  { outcome, answer, durationMs, refusals, isUnreachable, wantedNetwork }: TaskResult,
  task: Task,
  timedOutAfter: number | undefined,
): ToolResult {
  const { exitCode, output, background, file, change } = answer;
  const isCommand = task.type === 'command';
  const remarks = [
    outcome === 'stopped' &&
      (timedOutAfter ? `Timed out after ${timedOutAfter} s, and was stopped.` : 'Stopped by the user.'),
    outcome === 'interrupted' &&
      'Interrupted: the workspace or its mode changed, so this call was stopped. It may have run in part.',
    background &&
      `It is still running in the background${isCommand && task.logFile ? `, and its output goes to ${task.logFile}` : ''}.`,
    isUnreachable &&
      "With the network off, a server in it answers your later commands only, and not the user's browser or terminals. If they need it, ask for the network and start it again.",
    wantedNetwork &&
      "The network is off, and that includes the user's own servers and proxy. If the task needs it, call request_access.",
    ...refusals.map((refusal) =>
      refusal.reason === 'closed'
        ? closedRemark(refusal)
        : `The sandbox refused a write to ${refusal.path}: ${REFUSED_BECAUSE[refusal.reason]}.`,
    ),
  ];
  const outcomeOfExit = exitCode ? 'failed' : 'done';
  return {
    outcome: outcome === 'exited' ? outcomeOfExit : outcome === 'stopped' && timedOutAfter ? 'timed-out' : outcome,
    content: [...textContent(output), ...(change ? [{ type: 'diff', ...change } as const] : [])],
    remark: remarks.filter(Boolean).join(' ') || undefined,
    refusals,
    file,
    ...(isCommand && { exitCode: exitCode ?? undefined, durationMs, background, isUnreachable, wantedNetwork }),
  };
}
