const MAX_PATH_LENGTH = 48;

export interface LinkTarget {
  readonly url: string;
  /** Where it really leads: the whole host, in ASCII and without a user name to pose as one, and some of the rest. */
  readonly shown: string;
}

/** Undefined for anything but an absolute http or https address. */
export function parseLinkTarget(href: string): LinkTarget | undefined {
  const url = URL.parse(href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  const rest = `${url.pathname}${url.search}${url.hash}`.replace(/^\/$/, '');
  return {
    url: url.href,
    shown: url.host + (rest.length > MAX_PATH_LENGTH ? `${rest.slice(0, MAX_PATH_LENGTH)}…` : rest),
  };
}

/** Whether a link's own text already is its address. */
export function textShowsTarget(text: string, { url }: LinkTarget): boolean {
  const bare = (address: string): string => address.replace(/^https?:\/\/|\/$/g, '');
  return bare(text) === bare(url) && new URL(url).username === '';
}
