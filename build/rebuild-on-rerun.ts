import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

/**
 * Vitest's global set-up. Windowless tests import main from its source, but start the built worker threads, tool host
 * and launcher. In watch mode those are rebuilt before each rerun, so that no test runs stale code.
 */
export default function rebuildOnRerun(project: TestProject): void {
  project.onTestsRerun(() => {
    // A failed build prints its error, and must not end the watch.
    spawnSync(process.execPath, [join(import.meta.dirname, 'tasks.ts'), 'build:workers'], { stdio: 'inherit' });
  });
}
