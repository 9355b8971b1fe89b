/** The user's message, and the paths of the files attached to it. */
export interface TurnInput {
  readonly text: string;
  readonly files: readonly string[];
}

/** `stopped`: by the user. `interrupted`: by a quit, or by the removal of the workspace. */
export type StopReason = 'stopped' | 'interrupted';

export interface TurnResult {
  readonly outcome: 'done' | StopReason;
}

/** Runs one turn to its end. Without `input`, it is a retry. `signal` is aborted with a `StopReason`. */
export type RunTurn = (sessionId: string, input: TurnInput | undefined, signal: AbortSignal) => Promise<TurnResult>;
