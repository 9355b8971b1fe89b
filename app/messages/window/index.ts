import type { Catalogue } from '../catalogue.ts';
import { access } from './access.ts';
import { agent } from './agent.ts';
import { common } from './common.ts';
import { composer } from './composer.ts';
import { editor } from './editor.ts';
import { header } from './header.ts';
import { running } from './running.ts';
import { session } from './session.ts';
import { settings } from './settings.ts';
import { shell } from './shell.ts';
import { sidebar } from './sidebar.ts';
import { terminal } from './terminal.ts';
import { transcript } from './transcript.ts';

export const windowMessages = {
  ...access,
  ...agent,
  ...common,
  ...composer,
  ...editor,
  ...header,
  ...running,
  ...session,
  ...settings,
  ...shell,
  ...sidebar,
  ...terminal,
  ...transcript,
} as const satisfies Catalogue;
