// Decides which parts of a tool's settings are credentials, whatever the file's format.

const SECRET_PART = /token|secret|passw|passphrase|credential|apikey|cookie|extraheader|authoriz|auth$/i;
const SECRET_WORD = /^(auth|pass|pwd?|pat|otp|keys?|headers?|username|login)$/i;
/** Matches a credential inside a value, such as a Git alias or a program's options. */
const SECRET_VALUE = /\b(bearer|basic)\s+\S{8}|authorization\s*:|(token|passw(or)?d|secret|api[-_]?key)\w*\s*[=:]/i;
const LOGIN_IN_URL = /\b([a-z][a-z\d+.-]{0,30}:\/\/)([^\s/"'<>]*)@/gi;
/** A proxy may be given without a scheme. */
const LOGIN_WITHOUT_SCHEME = /(^|[\s="'])[^\s/:="'@]+:[^\s/"']+@(?=[\w.-]+)/g;
const TOKEN_IN_PATH = /(:\/\/[^\s/]+(?:\/[^\s/]+)*?)\/t\/[\w-]{8,}(?=\/)/g;
const TOKEN_IN_QUERY = /[?&][\w-]*(token|key|sig|signature|secret|password|auth)=[^\s&"'<]*/gi;

export function isSecretName(name: string): boolean {
  return SECRET_PART.test(name) || name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((word) => SECRET_WORD.test(word));
}

/** Removes logins and tokens from the URLs in a text. The user name in `ssh://git@host` is kept, as it is no secret. */
function withoutUrlCredentials(text: string): string {
  return text
    .replace(LOGIN_IN_URL, (all, scheme: string, login: string) =>
      /ssh/i.test(scheme) && !login.includes(':') ? all : scheme,
    )
    .replace(LOGIN_WITHOUT_SCHEME, '$1')
    .replace(TOKEN_IN_PATH, '$1')
    .replace(TOKEN_IN_QUERY, '');
}

/** Filters one setting at a time, and records whether it has removed anything. */
export class Redactor {
  hasRemoved = false;

  /** Returns the value to keep, or undefined if the setting should be dropped. */
  setting(name: string, value: string): string | undefined {
    const cleaned = this.text(value);
    return isSecretName(name) || SECRET_VALUE.test(cleaned) ? this.remove() : cleaned;
  }

  /**
   * Like `setting`, for Gradle and Maven properties. Users invent their names, so only clearly harmless ones are kept.
   */
  property(name: string, value: string): string | undefined {
    const isKnown = /^(org\.gradle|android|kotlin|maven|project)\.|proxy(Host|Port)s?$/i.test(name);
    const isPlain = /^(true|false|\d{1,5}(\.\d+)*|https?\\?:\/\/\S+)$/.test(value.trim());
    return isKnown || (isPlain && !/hook/i.test(name + value)) ? this.setting(name, value) : this.remove();
  }

  /** Returns free text without the credentials in its URLs. */
  text(text: string): string {
    const cleaned = withoutUrlCredentials(text);
    if (cleaned !== text) this.remove();
    return cleaned;
  }

  /** Records that something was removed. */
  remove(): undefined {
    this.hasRemoved = true;
    return undefined;
  }
}

/** A function that returns a file's text without its credentials. It throws if the text cannot be parsed. */
export type Redact = (text: string, redactor: Redactor) => string;

/** Whether any comment in a file seems to contain a credential, such as a login that was commented out. */
export function hasSecretComment(text: string): boolean {
  const comments = text.match(/(?:^|\s)(?:[#;]|\/\/ ).*$|<!--[\s\S]*?-->/gm) ?? [];
  return comments.some(
    (comment) => SECRET_PART.test(comment) || /_auth/.test(comment) || withoutUrlCredentials(comment) !== comment,
  );
}
