import type { MessageKey, MessageValues, Translate } from './messages/index.ts';

export type FailureCode =
  /** The input is wrong. Nothing was stopped or changed. */
  | 'invalid'
  /** The workspace changed after the draft was begun. */
  | 'stale'
  /** Work is live, and the caller has not agreed to stop it. */
  | 'busy'
  | 'not-found'
  /** Something outlived the deadline of a shutdown, so the old set stays. */
  | 'survivors'
  /** No backend passed its self-test, or its gaps have not been accepted. */
  | 'no-sandbox'
  /** The sandbox or its tool host failed; the command did not. */
  | 'sandbox-failed'
  /** No model is connected, or the session needs one picked. Nothing was logged. */
  | 'no-model'
  /** The provider failed. In a turn, the message and the fault are both in the log. */
  | 'model'
  | 'store'
  /** A bug. */
  | 'internal';

/** An expected failure. It crosses the bridge as a coded value; anything else that is thrown is a bug. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    readonly key: MessageKey,
    readonly values: MessageValues & { readonly path?: string } = {},
    /** With `busy`: the names of the programs that are in the way. */
    readonly running?: readonly string[],
  ) {
    super(`${key} ${JSON.stringify(values)}`);
  }
}

/** A bug is logged with its stack, and then told like any other failure. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  console.error(error);
  return new Failure('internal', 'failure.internal', { detail: String(error) });
}

export interface Failed {
  readonly ok: false;
  readonly code: FailureCode;
  /** The cause and the next step, in the user's language. */
  readonly message: string;
  /** The path that the failure is about, if any, so that the editor can put it on its row. */
  readonly path?: string;
  /** With `busy`: the names of the programs that are in the way. Given as `stopRunning`, they let the call go ahead. */
  readonly running?: readonly string[];
}

/** Converts anything that was thrown to the translated form that the window receives. */
export function toFailed(error: unknown, t: Translate): Failed {
  const { code, key, values, running } = asFailure(error);
  return {
    ok: false,
    code,
    message: t(key, values),
    ...(values.path && { path: values.path }),
    ...(running && { running }),
  };
}

export type Result<T> = { readonly ok: true; readonly value: T } | Failed;
