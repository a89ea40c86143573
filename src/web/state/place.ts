/** Where the reader is. It lives in the URL's fragment, so links, bookmarks and the back button work. */
export interface Place {
  cluster?: string;
  /** With neither this nor a root, the cluster level. '' holds the cluster-scoped objects. */
  namespace?: string;
  /** The id of the object that the workload level is about. */
  root?: string;
  selected?: string;
  /** Present while the blast radius of the selected object is shown. */
  blast?: 'on';
  /** Present while the panel lists every finding. */
  findings?: 'on';
  /** What that list is narrowed to. */
  severity?: string;
  check?: string;
}

export function hrefOf(place: Place): string {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  // An empty fragment means that the page has just been opened, and is free to choose.
  return `#/?${new URLSearchParams(given)}`;
}

export function placeIn(hash: string): Place | undefined {
  if (!hash.startsWith('#/?')) return undefined;
  const parameters = new URLSearchParams(hash.slice('#/'.length));
  const part = (name: keyof Place): string | undefined => parameters.get(name) ?? undefined;
  return {
    cluster: part('cluster'),
    namespace: part('namespace'),
    root: part('root'),
    selected: part('selected'),
    blast: parameters.has('blast') ? 'on' : undefined,
    findings: parameters.has('findings') ? 'on' : undefined,
    severity: part('severity'),
    check: part('check'),
  };
}

/** The environment lives in the query, since another one is another graph and so loads the page anew. */
export function environmentIn(search: string): string | undefined {
  return new URLSearchParams(search).get('environment') ?? undefined;
}

/** Stays with the list of findings, which every environment has. */
export function hrefOfEnvironment(environment: string, { findings, severity, check }: Place): string {
  return `?${new URLSearchParams({ environment })}${findings ? hrefOf({ findings, severity, check }) : ''}`;
}
