import { z } from 'zod';
import type { CommandId } from '../commands.ts';
import { LANGUAGE_CHOICES, type Preferences, THEMES, ZOOMS } from '../preferences.ts';
import { takes } from './declare.ts';

export const preferencesSchema = z.object({
  language: z.enum(LANGUAGE_CHOICES),
  theme: z.enum(THEMES),
  zoom: z.literal(ZOOMS),
});

export const windowCalls = {
  'window.preferences': takes({}).gives<Preferences>(),
  /** What is left out stays as it is. Main changes its language at once, and the page when it next loads. */
  'window.prefer': takes(preferencesSchema.partial().shape).gives<Preferences>(),
  /** Stores these values by name, for the page's next load. Other names keep theirs. */
  'window.remember': takes({ values: z.record(z.string(), z.string()) }).gives(),
} as const;

export interface WindowEvents {
  /** In a native menu. */
  'command.chosen': CommandId;
}
