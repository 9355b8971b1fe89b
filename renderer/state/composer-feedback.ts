import { create } from 'zustand';
import type { Failed } from '../../app/failure.ts';
import { useAppState } from './app-state.ts';

export interface Feedback extends Pick<Failed, 'message' | 'path'> {
  readonly tone: 'info' | 'error';
  readonly code?: Failed['code'];
  /** The session's directory at the time. Locate mends a failure by changing it. */
  readonly directory?: string;
}

/** By session id, or '' where there is no session. It waits there while another is selected. */
const useBySession = create<Readonly<Record<string, Feedback | undefined>>>(() => ({}));

export function useFeedback(sessionId: string | undefined): Feedback | undefined {
  return useBySession((all) => all[sessionId ?? '']);
}

export function setFeedback(sessionId: string | undefined, feedback: Feedback | undefined): void {
  useBySession.setState({ [sessionId ?? '']: feedback });
}

export function sayFailed(sessionId: string | undefined, failure: Failed): void {
  const directory = useAppState.getState().sessions.byId.get(sessionId ?? '')?.directory;
  setFeedback(sessionId, { ...failure, tone: 'error', directory });
}
