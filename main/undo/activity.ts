// Tracks, as a list of spans, who may be writing to which paths, and when. The whole app has one `Activity`, since
// workspaces can share a folder.

/** A time interval in which one writer may have changed files. */
export interface Span {
  /** The writer: a turn's id, `UNDO` or `USER`. */
  readonly owner: string;
  readonly from: number;
  /** The end time, or undefined while the span is open. */
  readonly to?: number;
  /** For a command: the folders in which it may write. */
  readonly roots?: readonly string[];
  /** For a file tool or an undo: the only paths that it writes, apart from their parent folders. */
  readonly paths?: readonly string[];
  /** For a turn's command: whether its text mentions Git or `.git`. */
  readonly mentionsGit?: boolean;
  /** Whether the command has returned and left a process running. */
  readonly isBackground?: boolean;
}

/** The span owner for the writes of an undo or a redo. */
export const UNDO = 'undo';
/** The span owner for `!` commands, terminal commands and Git commits from the Changes pane. */
export const USER = 'user';

/**
 * How long changes may be the user's after Enter in a terminal. It is long enough for a `git commit` or `mv`, and
 * excludes the later writes of a server.
 */
const AFTER_ENTER_MS = 2000;

export class Activity {
  /** Maps each span to its end time. */
  private readonly spans = new Map<Span, number | undefined>();
  /** Maps each running turn to its start time. */
  private readonly turns = new Map<string, number>();
  private lastTime = 0;

  /** The current time, strictly increasing, so that events within one millisecond keep their order. */
  now(): number {
    this.lastTime = Math.max(Date.now(), this.lastTime + 0.001);
    return this.lastTime;
  }

  /** Opens a span now, and returns a function that ends it. */
  open(span: Omit<Span, 'from' | 'to'>): () => void {
    const opened = { ...span, from: this.now() };
    this.spans.set(opened, undefined);
    return () => {
      if (this.spans.has(opened)) this.spans.set(opened, this.spans.get(opened) ?? this.now());
      this.forgetOld();
    };
  }

  async during<T>(span: Omit<Span, 'from' | 'to'>, work: () => T | Promise<T>): Promise<T> {
    const end = this.open(span);
    try {
      return await work();
    } finally {
      end();
    }
  }

  /**
   * Records Enter in a terminal. If a turn's command is running, the next changes may be either the user's or the
   * turn's.
   */
  noteEnter(roots: () => readonly string[]): void {
    // Only the span of a turn's foreground command has `mentionsGit`.
    const isCommandRunning = this.spans
      .entries()
      .some(([span, to]) => to === undefined && span.mentionsGit !== undefined);
    if (isCommandRunning) setTimeout(this.open({ owner: USER, roots: roots() }), AFTER_ENTER_MS).unref();
  }

  /** Retains ended spans for this turn's snapshots, until the returned function is called. */
  retainSpansFor(turnId: string): () => void {
    this.turns.set(turnId, this.now());
    return () => {
      this.turns.delete(turnId);
      this.forgetOld();
    };
  }

  /**
   * The spans that are open or ended recently, oldest first. "Recently" is since `commandsSince` for a command's span,
   * and since `writesSince` for the span of a file tool or an undo.
   */
  since(commandsSince: number, writesSince: number): Span[] {
    return [...this.spans].flatMap(([span, to]) =>
      to === undefined || to >= (span.paths ? writesSince : commandsSince) ? [{ ...span, to }] : [],
    );
  }

  private forgetOld(): void {
    const oldestTurn = Math.min(...this.turns.values());
    for (const [span, to] of this.spans) if (to !== undefined && to < oldestTurn) this.spans.delete(span);
  }
}
