// Makes sense of a tool call from the model, whose name and input may be anything.
import { z } from 'zod';
import type { CallSummary } from '../../app/events/events.ts';
import { MASK } from '../secrets/masks.ts';
import { findTool, TOOLS } from './list.ts';
import type { Tool, ToolEffect } from './tool.ts';

/** A call that can be run. */
export interface ValidCall {
  readonly tool: Tool;
  readonly input: Record<string, unknown>;
}

/** An unknown tool, like one that declares no effect, is assumed to change anything. */
export const effectOf = (name: string): ToolEffect => findTool(name)?.effect ?? 'execute';

/** The kind, title and paths of a call, valid or not. */
export function summarizeCall(name: string, input: unknown): CallSummary {
  const tool = findTool(name);
  const validFields = Object.entries(tool?.schema.shape ?? {}).map(([field, schema]) => [
    field,
    z.safeParse(schema, Object(input)[field]).data,
  ]);
  const { kind = 'other', title, paths = [] } = tool?.describe(Object.fromEntries(validFields)) ?? {};
  if (title === undefined) return { kind: 'other', title: '', paths: [] };
  return { kind, title, paths: paths.filter((path) => path !== undefined) };
}

/** The validated call, or a sentence that tells the model what is wrong with it. */
export function parseCall(name: string, input: unknown): ValidCall | string {
  const tool = findTool(name);
  if (!tool) return `There is no tool named ${name}. The tools are ${TOOLS.map((known) => known.name).join(', ')}.`;
  if (typeof input !== 'object' || input === null)
    return `Invalid arguments: ${name} takes one JSON object. Send the call again.`;
  // Models often send null for a field that they mean to leave out.
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const { data, error } = tool.schema.safeParse(Object.fromEntries(given));
  if (error) return `Invalid arguments for ${name}:\n${z.prettifyError(error)}`;

  const restricted = Object.entries(data).flatMap(([field, value]) =>
    tool.freeTextFields?.includes(field) ? [] : String(value),
  );
  if (restricted.some((text) => text.includes('\0')))
    return 'Invalid arguments: a command, path or pattern cannot contain NUL.';
  const [mask] = restricted.flatMap((text) => text.match(MASK) ?? []);
  if (mask)
    return `Not run: ${mask} is a mask for a secret, and not its value. Have the command take the value from its variable or its file. To change a file that holds it, use edit_file.`;
  return { tool, input: data };
}
