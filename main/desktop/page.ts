// Serves the window's files from an origin of their own, so that the page has none of the reach of file: URLs.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';

export const ORIGIN = 'banyan://app';
export const PAGE_URL: string = `${ORIGIN}/index.html`;

/** Inline styles are allowed because xterm.js and Radix write them. Nothing may be fetched from anywhere else. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

/** Before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'banyan', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePage(folder: string): void {
  protocol.handle('banyan', async ({ url }) => {
    // A parsed path has no `..` left, and it is not decoded, so it cannot leave the folder.
    const { host, pathname } = new URL(url);
    const type = TYPES[extname(pathname)];
    const body = host === 'app' && type ? await readFile(join(folder, pathname)).catch(() => undefined) : undefined;
    if (!type || !body) return new Response(null, { status: 404 });
    return new Response(body, {
      headers: { 'Content-Type': type, 'Content-Security-Policy': CONTENT_SECURITY_POLICY },
    });
  });
}
