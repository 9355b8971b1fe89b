import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { ROOT } from './run.ts';

/**
 * Vitest's global set-up. Windowless tests import main from its source, but start the built worker threads, tool host
 * and launcher. In watch mode those are rebuilt before each rerun, so that no test runs stale code.
 */
export default function rebuildOnRerun(project: TestProject): void {
  project.onTestsRerun(() => {
    const tasks = join(import.meta.dirname, 'tasks.ts');
    const { status } = spawnSync(process.execPath, [tasks, 'build:workers'], { stdio: 'inherit' });
    // A throw would end the watch. Without the tool host, tests fail instead of passing on the previous build.
    if (status !== 0) rmSync(join(ROOT, 'out/tool-host'), { recursive: true, force: true });
  });
}
