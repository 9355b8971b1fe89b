const MAX_PATH_LENGTH = 48;

export interface LinkTarget {
  readonly url: string;
  /**
   * The real destination: the whole host in ASCII, then the start of the path. It omits any user name, which could pose
   * as a host.
   */
  readonly shown: string;
}

/** Parses an absolute http or https URL. Returns undefined for anything else. */
export function parseLinkTarget(href: string): LinkTarget | undefined {
  const url = URL.parse(href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  const rest = `${url.pathname}${url.search}${url.hash}`.replace(/^\/$/, '');
  return {
    url: url.href,
    shown: url.host + (rest.length > MAX_PATH_LENGTH ? `${rest.slice(0, MAX_PATH_LENGTH)}…` : rest),
  };
}

/** Whether a link's text is already its URL, so that the destination need not be shown beside it. */
export function textShowsTarget(text: string, { url }: LinkTarget): boolean {
  const bare = (address: string): string => address.replace(/^https?:\/\/|\/$/g, '');
  return bare(text) === bare(url) && new URL(url).username === '';
}
