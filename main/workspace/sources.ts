export type Disposer = () => void;

/**
 * A set of registered sources. One source may be registered twice, and each disposer removes only its own registration.
 */
export class Sources<Source> {
  private readonly entries = new Set<{ readonly source: Source }>();

  register(source: Source): Disposer {
    const entry = { source };
    this.entries.add(entry);
    return () => void this.entries.delete(entry);
  }

  list(): Source[] {
    return [...this.entries].map(({ source }) => source);
  }

  /**
   * Asks every source, and returns the one answer that is not undefined, if any. Two answers are a bug, and throw an
   * error that names `subject`.
   */
  findUnique<Answer>(subject: string, ask: (source: Source) => Answer | undefined): Answer | undefined {
    const answers = this.list()
      .map(ask)
      .filter((answer) => answer !== undefined);
    if (answers.length > 1) throw new Error(`Two sources claim ${subject}`);
    return answers[0];
  }
}
