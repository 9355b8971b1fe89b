// The made-up secrets and the fixtures that the tests of masking share.
import { generateKeyPairSync, hash } from 'node:crypto';
import { test as base, expect } from '../support/windowless.ts';
import { Conversation } from './conversation.ts';

/** A made-up secret. It is computed, so that no secret scanner reports this file. */
export const random = (seed: string, length = 32) => hash('sha512', seed, 'base64').replace(/\W/g, '').slice(0, length);
export const API_KEY = random('api');
export const TOKEN = `ghp_${random('github', 36)}`;
export const WEBHOOK = `https://chat.example.invalid/hooks/${random('hook', 24)}`;
export const PLAIN = 'PORT=3000\nNODE_ENV=development\nHOST=localhost\nAUTH_ENABLED=true\n';
export const ENV = `${PLAIN}API_KEY=${API_KEY}\nDB_PASSWORD=password\nDATABASE_URL=postgres://app:hunter2@db/game\n`;
export const PEM = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
  type: 'pkcs8',
  format: 'pem',
});
export const PEM_LINES = PEM.split('\n').slice(1, -2);

export const test = base.extend({
  member: ({ disk }, use) => {
    disk.write('a/.gitignore', '.env\n.env.local\nprivate/\n');
    disk.write('a/.env', ENV);
    return use(disk.repository('a'));
  },
  app: ({ launch, model }, use) =>
    use(
      launch({
        env: {
          ...model.env,
          SLACK_WEBHOOK_URL: WEBHOOK,
          OPENAIKEY: random('openai'),
          GH_TOKEN: 'correct-horse-battery',
        },
      }),
    ),
  chat: async ({ app, member, model }, use) => use(await Conversation.start(app, model, [member])),
});

export const shell = (chat, command) => chat.use('shell', { command });
export const maskIn = (text, name) => new RegExp(`\\[masked:${name}:\\w{6}\\]`).exec(text)[0];
export const withoutIds = (text) => text.replace(/(\[masked:[\w.-]+):\w{6}\]/g, '$1]');

/** Checks that no request so far contains 12 consecutive characters of any of these values. */
export function expectUnsent(model, ...values) {
  const sent = JSON.stringify(model.requests);
  const pieces = values.flatMap((value) =>
    Array.from({ length: Math.max(1, value.length - 11) }, (_, at) => value.slice(at, at + 12)),
  );
  expect(pieces.filter((piece) => sent.includes(piece))).toEqual([]);
}
