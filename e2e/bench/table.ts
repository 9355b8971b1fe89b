import type { Reporter } from '@playwright/test/reporter';

/** Prints the rows of all the benchmarks as one table. */
export default class Table implements Reporter {
  private readonly rows: string[] = [];

  onStdOut(chunk: string | Buffer) {
    this.rows.push(
      ...String(chunk)
        .split('\n')
        .filter((line) => line.startsWith('|')),
    );
  }

  onEnd() {
    console.log(
      [
        '',
        '| work | Banyan | against | its figure | Banyan is better by | |',
        '|---|--:|---|--:|--:|---|',
        ...this.rows,
      ].join('\n'),
    );
  }
}
