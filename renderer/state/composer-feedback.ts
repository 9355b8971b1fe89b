import { create } from 'zustand';
import type { Failed } from '../../app/failure.ts';
import { useAppState } from './app-state.ts';

/** A note above the composer that says why the user's last input was not sent. */
export interface Feedback extends Pick<Failed, 'message' | 'path'> {
  readonly tone: 'info' | 'error';
  readonly code?: Failed['code'];
  /** The session's directory when the failure happened. If Locate later changes the directory, the note is hidden. */
  readonly directory?: string;
}

/** The feedback by session id, or under '' if there is no session. It is kept while another session is selected. */
const useBySession = create<Readonly<Record<string, Feedback | undefined>>>(() => ({}));

export function useFeedback(sessionId: string | undefined): Feedback | undefined {
  return useBySession((all) => all[sessionId ?? '']);
}

export function setFeedback(sessionId: string | undefined, feedback: Feedback | undefined): void {
  useBySession.setState({ [sessionId ?? '']: feedback });
}

export function setFailureFeedback(sessionId: string | undefined, failure: Failed): void {
  const directory = useAppState.getState().sessions.byId.get(sessionId ?? '')?.directory;
  setFeedback(sessionId, { ...failure, tone: 'error', directory });
}
