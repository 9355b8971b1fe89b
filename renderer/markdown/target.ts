const MAX_REST = 48;

export interface Target {
  readonly url: string;
  /** Where it really leads: the whole host, in ASCII and without a user name to pose as one, and some of the rest. */
  readonly shown: string;
}

/** Undefined for anything but an absolute http or https address. */
export function targetOf(href: string): Target | undefined {
  const url = URL.parse(href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  const rest = `${url.pathname}${url.search}${url.hash}`.replace(/^\/$/, '');
  return { url: url.href, shown: url.host + (rest.length > MAX_REST ? `${rest.slice(0, MAX_REST)}…` : rest) };
}

/** Whether a link's own text already is its address. */
export function statesTarget(text: string, { url }: Target): boolean {
  const bare = (address: string): string => address.replace(/^https?:\/\/|\/$/g, '');
  return bare(text) === bare(url) && new URL(url).username === '';
}
