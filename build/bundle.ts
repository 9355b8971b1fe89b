import { globSync } from 'node:fs';
import { join, sep } from 'node:path';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { ROOT } from './run.ts';

/** Beside each bundle: the packages that went into it, with their licences. */
export const BUNDLED_LICENCES = 'licences.json';

const license = { fileName: BUNDLED_LICENCES };
const shared: InlineConfig = { configFile: false, logLevel: 'warn', root: ROOT };

/** Everything but Electron and the native packages, which are the `dependencies`, is bundled: one file loads faster than a tree of packages. */
function nodeBundle(entry: string, folder: string, format: 'es' | 'cjs'): InlineConfig {
  const extension = format === 'es' ? 'js' : 'cjs';
  return {
    ...shared,
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      outDir: join('out', folder),
      target: 'node24',
      license,
      rolldownOptions: {
        external: ['electron', ...Object.keys(manifest.dependencies)],
        output: { format, entryFileNames: `index.${extension}`, chunkFileNames: `[name].${extension}` },
      },
    },
  };
}

export async function bundle(): Promise<void> {
  await Promise.all([
    build(nodeBundle('main/index.ts', 'main', 'es')),
    // A sandboxed preload must be CommonJS.
    build(nodeBundle('main/desktop/preload.ts', 'preload', 'cjs')),
    build(nodeBundle('main/tools/host/index.ts', 'tool-host', 'cjs')),
    // main/<feature>/worker/index.ts becomes out/<feature>-worker/index.cjs.
    ...globSync('main/*/worker/index.ts', { cwd: ROOT }).map((entry) =>
      build(nodeBundle(entry, `${entry.split(sep)[1]}-worker`, 'cjs')),
    ),
    build({
      ...shared,
      root: join(ROOT, 'renderer'),
      plugins: [react()],
      build: {
        outDir: join(ROOT, 'out/renderer'),
        emptyOutDir: true,
        target: 'chrome146',
        license,
        chunkSizeWarningLimit: 1500,
      },
    }),
  ]);
}
