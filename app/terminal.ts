/** In UTF-16 code units, for one `terminals.write`. */
export const MAX_TERMINAL_WRITE = 4_000_000;

export interface TerminalInfo {
  readonly id: string;
  readonly sessionId: string;
  /** The directory it was opened in. */
  readonly cwd: string;
  /** An exited terminal keeps its output until it is closed. */
  readonly state: 'running' | 'exited';
}

export interface TerminalData {
  readonly id: string;
  readonly data: string;
  /** Scrollback that a window has shown before, sent in answer to `terminals.attach`. Queries in it are old: do not answer or acknowledge. */
  readonly replay: boolean;
}
