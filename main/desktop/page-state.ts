// The state that the page persists between runs, such as drafts. It is one file, which is replaced whole. Chromium's
// localStorage is not used because its log keeps earlier values, including the text of deleted sessions.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import PQueue from 'p-queue';
import { z } from 'zod';

/** The pause between two writes. A crash loses at most about this much typing. */
const PAUSE_MS = 200;

type Values = Readonly<Record<string, string>>;

export class PageState {
  /**
   * Undefined until the page first stores something. While it is undefined, the page reads what version 0.1.0 left in
   * localStorage.
   */
  values: Values | undefined;
  private readonly file: string;
  private written: Values | undefined;
  private readonly writes = new PQueue({ concurrency: 1 });
  private readonly closing = new AbortController();

  constructor(private readonly dataFolder: string) {
    this.file = join(dataFolder, 'page-state.json');
    try {
      if (existsSync(this.file))
        this.values = z.record(z.string(), z.string()).parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch (error) {
      console.error(error);
    }
    this.written = this.values;
    this.removeLocalStorage();
  }

  change(values: Values): void {
    this.values = { ...this.values, ...values };
    void this.writes.add(async () => {
      if (this.values === this.written) return;
      await this.write();
      // The pause rejects when `close` aborts it, so that a quit does not wait.
      await setTimeout(PAUSE_MS, undefined, { signal: this.closing.signal }).catch(() => undefined);
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.writes.add(() => this.write());
    this.removeLocalStorage();
  }

  /** An error is only logged, so that the page keeps working on a full disk. The next change tries again. */
  private async write(): Promise<void> {
    const { values } = this;
    if (values === this.written) return;
    // The temporary file always has the same name, so that crashes cannot leave a pile of old drafts.
    const next = `${this.file}.new`;
    try {
      await writeFile(next, JSON.stringify(values), { mode: 0o600, flush: true });
      await rename(next, this.file);
      this.written = values;
    } catch (error) {
      console.error(error);
    }
  }

  /**
   * Deletes Chromium's localStorage once its values are in the file. Windows refuses while Chromium has the folder
   * open, and then the next start deletes it.
   */
  private removeLocalStorage(): void {
    try {
      if (this.written) rmSync(join(this.dataFolder, 'Local Storage'), { recursive: true, force: true });
    } catch (error) {
      console.error(error);
    }
  }
}
