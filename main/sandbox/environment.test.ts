import { expect, test } from 'vitest';
import { looksSecret } from './environment.ts';

test('variables that hold secrets are detected, and similar names are not', () => {
  const secret = [
    'OPENAI_API_KEY',
    'GH_TOKEN',
    'AWS_SECRET_ACCESS_KEY',
    'PGPASSWORD',
    'MYSQL_PWD',
    'SSH_AUTH_SOCK',
    'npm_config__auth',
  ];
  const plain = ['PATH', 'PWD', 'GIT_AUTHOR_NAME', 'GIT_CONFIG_KEY_0', 'TOKENIZERS_PARALLELISM', 'KEYBOARD', 'COMPASS'];
  expect([...secret, ...plain].filter((name) => looksSecret(name, 'x'))).toEqual(secret);
  expect(['postgres://me:pw@db/x', 'http://proxy:8080/a@b'].map((url) => looksSecret('URL', url))).toEqual([
    true,
    false,
  ]);
});
