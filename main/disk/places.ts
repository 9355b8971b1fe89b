/** The real paths of the places that grants treat specially. */
export interface Places {
  readonly home: string;
  readonly configHome: string;
  readonly data: string;
  /** Holds each workspace's private temp and caches. */
  readonly scratch: string;
  readonly program: readonly string[];
}
