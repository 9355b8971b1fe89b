/** The `expect` of the runner that is active, for code that Vitest and Playwright tests share. */
export const { expect } = await (process.env.VITEST ? import('vitest') : import('@playwright/test'));
