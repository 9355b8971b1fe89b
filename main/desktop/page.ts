// Serves the window's files from an origin of their own, so that the page has none of the reach of file: URLs.
import { join } from 'node:path';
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

/** Chromium's net error. */
const FILE_NOT_FOUND = -6;

/** Before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'banyan', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/**
 * By the deprecated call, because `protocol.handle` loads Node's fetch classes, which costs every start 50 ms.
 * `protocol.registerSource` is its successor, but Electron 41 lacks it.
 */
export function servePage(folder: string): void {
  protocol.registerFileProtocol('banyan', ({ url }, respond) => {
    // A parsed path has no `..` left, and it is not decoded, so it cannot leave the folder.
    const { host, pathname } = new URL(url);
    const headers = { 'Content-Security-Policy': CONTENT_SECURITY_POLICY };
    respond(host === 'app' ? { path: join(folder, pathname), headers } : { error: FILE_NOT_FOUND });
  });
}
