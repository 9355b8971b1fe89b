import { net } from 'electron';

/** Chromium's, because it follows the system's proxy and certificates. A redirect could carry a key to another host. */
export const fetchForModels: typeof globalThis.fetch = (input, init) =>
  net.fetch(input instanceof URL ? input.href : input, {
    ...init,
    credentials: 'omit',
    cache: 'no-store',
    redirect: 'error',
  });
