import { z } from 'zod';
import { path, takes } from './declare.ts';

export const desktopCalls = {
  /** Shows the system's folder picker. Returns an empty list if the user cancels. */
  'desktop.pickFolders': takes({
    multiple: z.boolean().default(true),
    title: z.string().max(1000).optional(),
    defaultPath: path.optional(),
  }).gives<string[]>(),
  /** Shows a path in the system's file manager. */
  'desktop.reveal': takes({ path }).gives(),
  'desktop.openLink': takes({ url: z.url({ protocol: /^https?$/ }) }).gives(),
  'desktop.copy': takes({ text: z.string() }).gives(),
  'desktop.readClipboard': takes({}).gives<string>(),
  'desktop.copyDiagnostics': takes({}).gives(),
  'desktop.showLog': takes({}).gives(),
} as const;
