import { expect, test } from 'vitest';
import { isEnvFile, secretsInEnvFile } from './env-files.ts';
import { secretsInEnvironment } from './values.ts';

const RANDOM = 'q7Zp2Lx9Vb4Nc8Rt1Kd6';
/** Lists the secrets in a text. A value that is masked only beside its name is shown in brackets. */
const found = (text: string) =>
  secretsInEnvFile(text).map(({ value, isDistinctive }) => (isDistinctive ? value : `(${value})`));

test('env files are distinguished from templates and code', () => {
  const envFiles = ['.env', '/a/.env.local', 'C:\\a\\.ENV', 'prod.env', '.env-staging', '.envrc', '.dev.vars'];
  const others = ['.env.example', 'sample.env', '.env.d.ts', 'env.ts', 'process.env', '.environment', '.env/x'];
  expect([...envFiles, ...others].filter(isEnvFile)).toEqual(envFiles);
});

test.each([
  'PORT=3000',
  'NODE_ENV=development',
  'DB_HOST=localhost',
  'AUTH_ENABLED=true',
  'MAX_TOKENS=4096',
  'TOKEN_TTL=15m',
  'AUTH_PROVIDER=github',
  'AUTH_URL=https://auth.example.com/oauth2/v2/authorize',
  'WEBHOOK_URL=http://localhost:3000/api/webhook',
  'DATABASE_URL=postgres://db.internal:5432/game',
  'SSH_KEY=/home/me/.ssh/id_ed25519',
  'SSL_KEY=certs/server.key',
  'OPENAI_MODEL=gpt-4o-mini-2024-07-18',
  'SERVER=db1.eu-west-2.example.com',
  'BROKERS=kafka1:9092,kafka2:9092',
  'LANG=zh_CN.GB18030',
  'STARTS=2030-01-01T00:00:00Z',
  'DB_DATABASE=game_dev_2030',
  'API_KEY=',
  'API_KEY=$OTHER_KEY',
  'TITLE="Skyfall 2 staging server"',
  '# Key: ask the team for one',
  '# Password: see the wiki',
])('%s holds no secret', (line) => {
  expect(found(line)).toEqual([]);
});

test.each([
  [`ANYTHING=${RANDOM}`, [RANDOM]],
  [`\ufeffexport A_KEY = "${RANDOM}" # live\r\nPORT=1\r\n`, [RANDOM]],
  [`PORT=1\rset A_KEY=${RANDOM}\r`, [RANDOM]],
  [`$env:A_KEY='${RANDOM}'`, [RANDOM]],
  [`PORT=1 # the old key was ${RANDOM}`, [RANDOM]],
  [`A_KEY: ${RANDOM}`, [RANDOM]],
  [`# A_KEY=old-${RANDOM}\nA_KEY=first-${RANDOM}\nA_KEY=${RANDOM}`, [`old-${RANDOM}`, `first-${RANDOM}`, RANDOM]],
  [`A_KEY=/${RANDOM}+${RANDOM}=`, [`/${RANDOM}+${RANDOM}=`]],
  [`VAULT_SECRET_ID=${RANDOM}`, [RANDOM]],
  [`A_KEY=\${A_KEY:-${RANDOM}}`, [RANDOM]],
  ['DB_PASS=xKqZvBnM', ['xKqZvBnM']],
  ['DB_PASS=pa#ss9word', ['pa#ss9word']],
  ['DB_PASS=Tr0ub4dor.3', ['Tr0ub4dor.3']],
  ['DB_PASS="a\\"b-12345"', ['a\\"b-12345']],
  ['DB_PASSWORD=password', ['(password)']],
  ['DB_PASSWORD=123456', ['(123456)']],
  ['API_KEY=your-api-key-here', ['(your-api-key-here)']],
  ['THING=zebra-quartz-91734', ['(zebra-quartz-91734)']],
  ['DATABASE_URL=mysql://root:s3cr3t@pw@db/game', ['s3cr3t@pw']],
  ['DB=Server=db;User Id=sa;Password=s3cr3t-pw;', ['s3cr3t-pw']],
  [`SENTRY_DSN=https://${RANDOM}@o1.ingest.example.com/2`, [RANDOM]],
  ['MAP_URL=https://maps.example.com/?z=1&api_key=s3cr3t-pw', ['s3cr3t-pw']],
  [`A_KEY="${RANDOM}\nsecond-line-2"\nPORT=1`, [RANDOM, 'second-line-2']],
])('the secrets in %j are found', (text, secrets) => {
  expect(found(text)).toEqual(secrets);
});

test('in the environment, a value counts only by its name or as a password in a URL', () => {
  const variables = {
    INVOCATION_ID: RANDOM,
    STARSHIP_STATE: RANDOM,
    PWD: '/home/me',
    SSH_AUTH_SOCK: `/tmp/ssh-${RANDOM}/agent`,
    OPENAIKEY: RANDOM,
    HTTPS_PROXY: 'http://me:s3cr3t-pw@proxy:8080',
  };
  expect(secretsInEnvironment(variables).map(({ name }) => name)).toEqual(['OPENAIKEY', 'HTTPS_PROXY']);
});
