import { z } from 'zod';
import { DEFAULT_TIMEOUT_SECONDS, defineTool, pathField, type Tool } from '../tool.ts';

export const shell: Tool = defineTool({
  name: 'shell',
  schema: z
    .object({
      command: z.string().min(1).max(200_000),
      directory: pathField.optional().describe('Where to run it. By default, the session directory'),
      timeout: z.number().positive().max(86_400).optional().describe(`In seconds. Default ${DEFAULT_TIMEOUT_SECONDS}`),
      background: z
        .boolean()
        .optional()
        .describe('For servers and watchers: returns after a moment, and names a log file'),
    })
    .describe('Run a command in a fresh shell, without a terminal or input. Returns its output and exit code.'),
  effect: 'execute',
  describe: ({ command, directory }) => ({ kind: 'execute', title: command, paths: [directory] }),
  runsIn: 'main',
  run: ({ timeout, ...options }, { runCommand }) => runCommand({ ...options, timeoutSeconds: timeout }),
});
