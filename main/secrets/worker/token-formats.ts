// Finds tokens that are recognisable by their format alone.
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules as recommended } from '@secretlint/secretlint-rule-preset-recommend';
import { isDefaultOrPlaceholder, isDistinctive, passwordIn, randomRunsIn } from '../values.ts';
import type { Hit } from './hit.ts';

// secretlint's profiler is on by default. It takes most of the run time, and never frees its measurements.
secretLintProfiler.setEnabled(false);

/**
 * The secretlint rules that are turned off. `filter-comments` would let a comment in the text switch masking off. The
 * other two find private keys, which `private-keys.ts` does instead.
 */
const UNUSED_RULES = /-(filter-comments|privatekey|gcp)$/;
const rules = recommended
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true }, allowMessageIds: ['AWSAccountID'] }));

/** Formats that secretlint has no rule for. DeepSeek, Qwen, Kimi and most gateways use the first. */
const MORE_FORMATS = {
  API_KEY: /\bsk-[\w-]{32,300}/g,
  GOOGLE_API_KEY: /\bAIza[\w-]{35}/g,
  NPM_TOKEN: /(?<=_authToken=|_auth=|:_password=)[\w+/=.-]{16,2000}/g,
  JWT: /\beyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}/g,
};

/** An identifier that happens to have a token's length, such as `npm_config_electron_use_remote_checksums`. */
const IDENTIFIER = /^[a-z]+([_.-][a-z]+){3,}$/;

async function foundBySecretlint(text: string): Promise<Hit[]> {
  // secretlint would drop a byte order mark, which would shift every position.
  const content = text.replace(/^\ufeff/, ' ');
  const { messages } = await lintSource({
    source: { content, filePath: 'output.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages.flatMap(({ messageId, range, data = {} }) => {
    // If a rule matches a name and a value, its range starts at the name and is too short. The message's data has the
    // value itself.
    const reported = Object.values(data).find(
      (value) => typeof value === 'string' && value.length === range[1] - range[0],
    );
    const token = (reported as string | undefined) ?? text.slice(...range);
    const password = passwordIn(token);
    if (password ? !isDistinctive(password) : isDefaultOrPlaceholder(token) || IDENTIFIER.test(token)) return [];
    const start = password ? text.indexOf(`:${password}@`, range[0]) + 1 : text.indexOf(token, range[0]);
    return [{ start, end: start + (password ?? token).length, name: messageId }];
  });
}

export async function tokensIn(text: string): Promise<Hit[]> {
  const more = Object.entries(MORE_FORMATS).flatMap(([name, pattern]) =>
    [...text.matchAll(pattern)]
      .filter(([token]) => randomRunsIn(token).length > 0)
      .map(({ 0: token, index }) => ({ start: index, end: index + token.length, name })),
  );
  return [...(await foundBySecretlint(text)), ...more];
}
