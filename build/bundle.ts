import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig } from 'vite';
import { ROOT } from './run.ts';

const shared: InlineConfig = { configFile: false, logLevel: 'warn', root: ROOT };

/** Everything but Electron and node-pty is bundled: one file loads faster than a tree of packages. */
function nodeBundle(entry: string, folder: string, format: 'es' | 'cjs'): InlineConfig {
  const extension = format === 'es' ? 'js' : 'cjs';
  return {
    ...shared,
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      outDir: join('out', folder),
      target: 'node24',
      rolldownOptions: {
        external: ['electron', 'node-pty'],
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
    build({
      ...shared,
      root: join(ROOT, 'renderer'),
      plugins: [react()],
      build: {
        outDir: join(ROOT, 'out/renderer'),
        emptyOutDir: true,
        target: 'chrome146',
        chunkSizeWarningLimit: 1500,
      },
    }),
  ]);
}
