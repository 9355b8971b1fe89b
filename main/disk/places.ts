/** The real paths of the folders that grants treat specially. */
export interface Places {
  readonly home: string;
  readonly configHome: string;
  readonly data: string;
  /** The folder that holds each workspace's private temp and caches. */
  readonly scratch: string;
  readonly program: readonly string[];
}
