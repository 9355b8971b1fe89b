// The rule that keeps a running program from being stopped before the user has seen its name.
import type { AccessRequest } from './events/events.ts';
import { Failure } from './failure.ts';

/**
 * What a call may stop. `false`: nothing, not even an idle shell. `true`: everything. A list: idle shells, and the
 * programs with these names, which are the ones that the user was asked about.
 */
export type StopRunning = boolean | readonly string[];

/**
 * How often one act asks. A loop that starts a new program every moment would otherwise never let it through, so the
 * last question says that it covers whatever runs by then.
 */
export const MAX_QUESTIONS = 3;

/** The names in `running` that `agreed` does not cover. Agreeing to stop one `vim` does not cover a second. */
export function notAgreed(running: readonly string[], agreed: readonly string[]): string[] {
  const unused = [...agreed];
  return running.filter((name) => {
    const index = unused.indexOf(name);
    if (index >= 0) unused.splice(index, 1);
    return index < 0;
  });
}

/** Throws `busy`, with the names of all that is `running`, unless every one of them may be stopped. */
export function requireConsent(running: readonly string[], stopRunning: StopRunning): void {
  if (stopRunning === true || notAgreed(running, stopRunning || []).length === 0) return;
  throw new Failure('busy', 'failure.busy', { count: running.length, names: running.join(', ') }, running);
}

/** The part of a workspace whose programs a commit ends. */
export interface RunningScope {
  readonly workspaceId: string;
  readonly sparesTerminals: boolean;
}

/** What allowing a request ends. One unconfined command ends nothing, and only a new folder restarts the terminals. */
export function stoppedByAllowing({ kind }: AccessRequest, workspaceId: string | null): RunningScope | undefined {
  return kind === 'command' || workspaceId === null ? undefined : { workspaceId, sparesTerminals: kind !== 'folder' };
}
