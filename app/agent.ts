/** The most files that one message can have attached. */
export const MAX_ATTACHMENTS = 20;

/** What a session's turn is doing: working, or waiting for the user's approval. A session without a turn has no activity. */
export type Activity = 'running' | 'waiting';
