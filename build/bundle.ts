import { cpSync, globSync } from 'node:fs';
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
function nodeBundle(entry: string, folder: string): InlineConfig {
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
        // CommonJS starts sooner, and a sandboxed preload can be nothing else.
        output: { format: 'cjs', entryFileNames: 'index.cjs', chunkFileNames: '[name].cjs' },
      },
    },
  };
}

export async function bundle(): Promise<void> {
  // For the About panel, which reads it by path.
  cpSync(join(ROOT, 'build/package/icons/128x128.png'), join(ROOT, 'out/icon/128x128.png'));
  await Promise.all([
    build(nodeBundle('main/index.ts', 'main')),
    build(nodeBundle('main/desktop/preload.ts', 'preload')),
    build(nodeBundle('main/tools/host/index.ts', 'tool-host')),
    // main/<feature>/worker/index.ts becomes out/<feature>-worker/index.cjs.
    ...globSync('main/*/worker/index.ts', { cwd: ROOT }).map((entry) =>
      build(nodeBundle(entry, `${entry.split(sep)[1]}-worker`)),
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
        // Each request is a round trip through main, so all that a start needs is one script and one style sheet.
        cssCodeSplit: false,
        rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } } },
      },
    }),
  ]);
}
