// What Electron starts. It loads main through V8's cache of compiled code, which saves each start about 20 ms.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app } from 'electron';

/** Node would write the cache at an exit of its own, which Electron never takes. */
const FLUSH_DELAY_MS = 1000;

enableCompileCache(join(app.getPath('userData'), 'compile-cache'));
setTimeout(flushCompileCache, FLUSH_DELAY_MS);
void import('./desktop/start.ts');
