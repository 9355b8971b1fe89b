// Removes the credentials from TOML, YAML and XML settings.
import { DOMParser, type Element, type Node, XMLSerializer } from '@xmldom/xmldom';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { parse as parseYaml, stringify as stringifyYaml } from 'yaml';
import { isSecretName, type Redact, type Redactor } from './redactor.ts';

/**
 * Tables whose whole content is secret. The list is short, because other tables are often named after a registry or a
 * scope, and such a name may only look secret.
 */
const SECRET_TABLE = /^(credentials?|auth|secrets?|tokens?|headers|(private|add)_\w*tokens?)$/i;

/** Returns a parsed value without its credentials, or undefined if the whole value should be dropped. */
function redactValue(name: string, value: unknown, redactor: Redactor): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => redactValue(name, item, redactor));
    return items.includes(undefined) ? undefined : items;
  }
  if (typeof value !== 'object' || value === null || value instanceof Date) {
    const kept = redactor.redactSetting(name, String(value));
    return kept === undefined || typeof value === 'string' ? kept : value;
  }
  if (SECRET_TABLE.test(name)) return redactor.markRemoved();
  // Cargo also allows an environment variable in the form `NAME = { value = "…" }`.
  if ('value' in value && isSecretName(name)) return redactor.markRemoved();
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, inner]) => [redactor.redactText(key), redactValue(key, inner, redactor)])
      .filter(([, kept]) => kept !== undefined),
  );
}

/** The sections of Maven's and NuGet's settings that contain only logins. */
const SECRET_ELEMENT = /^(servers|packageSourceCredentials|apikeys|clientCertificates)$/i;

const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE;

/** Removes the credentials from an element, in place. Returns whether the element should be kept. */
function redactElement(element: Element, redactor: Redactor): boolean {
  const { tagName, parentNode } = element;
  const children = [...element.childNodes];
  if (SECRET_ELEMENT.test(tagName)) {
    if (children.some(isElement)) redactor.markRemoved();
    return false;
  }
  // NuGet writes `<add key="name" value="…"/>`. The key of a package source is only a label.
  const settingName = parentNode?.nodeName === 'config' ? (element.getAttribute('key') ?? '') : '';
  for (const attribute of [...element.attributes]) {
    const kept = redactor.redactSetting(attribute.name === 'key' ? settingName : attribute.name, attribute.value);
    if (kept === undefined) return false;
    element.setAttribute(attribute.name, kept);
  }
  for (const child of children) {
    const isKept = isElement(child) ? redactElement(child, redactor) : child.nodeType !== child.COMMENT_NODE;
    if (!isKept) element.removeChild(child);
  }
  if (children.some(isElement) || !element.textContent) return true;
  const method = parentNode?.nodeName === 'properties' ? 'redactProperty' : 'redactSetting';
  const kept = redactor[method](tagName, element.textContent);
  element.textContent = kept ?? '';
  return kept !== undefined;
}

export const STRUCTURED_FORMATS = {
  toml: (text, redactor) => stringifyToml(redactValue('', parseToml(text), redactor)),
  /** mise's `[env]` table is dropped, because people keep secrets there under any name. */
  mise(text, redactor) {
    const { env, ...rest } = parseToml(text);
    if (env) redactor.markRemoved();
    return stringifyToml(redactValue('', rest, redactor));
  },
  yaml: (text, redactor) => stringifyYaml(redactValue('', parseYaml(text, { logLevel: 'error' }) ?? {}, redactor)),
  xml(text, redactor) {
    const onError = (_level: string, message: string): never => {
      throw new Error(message);
    };
    const root = new DOMParser({ onError }).parseFromString(text.trimStart(), 'text/xml').documentElement;
    return root && redactElement(root, redactor) ? `${new XMLSerializer().serializeToString(root)}\n` : '';
  },
} as const satisfies Record<string, Redact>;
