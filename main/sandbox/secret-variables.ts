const SECRET_NAME =
  /(^|_)(KEYS?|PASS|PWD(?<=_PWD)|PAT|AUTH|DSN|COOKIES?)(_|$)|TOKEN(?!IZER)|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;

/** Whether an environment variable seems to hold a credential, going by its name or by a password in its URL. */
export function looksSecret(name: string, value: string): boolean {
  // Git fails outright if one of these numbered keys is missing. They hold the names of settings.
  if (name.startsWith('GIT_CONFIG_KEY_')) return false;
  return SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value);
}
