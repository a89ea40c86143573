/** Where the user wrote something. This is the `at` field of every `--json` result. */
export interface Origin {
  file?: string;
  /** Counted from 1, as is `column`. */
  line?: number;
  column?: number;
  /** The Helm template that a document says it was rendered from. */
  template?: string;
  /** The path of a construct, such as `shop/web`. */
  construct?: string;
  component?: string;
  trait?: string;
  property?: string;
  /** The kubeconfig context that a live object was read from. */
  cluster?: string;
  /** The link before this one: the base under a patch, or the template that a value went into. */
  from?: Origin;
}

/** The keys and list indexes that lead to a value. */
export type FieldPath = readonly (string | number)[];

/** `app.yaml:12:5 (component web, trait scaler)`, leaving out what is unknown. */
export function describeOrigin(origin: Origin): string {
  const position = [origin.file, origin.line, origin.column].filter((part) => part !== undefined).join(':');
  const owners = (['template', 'construct', 'component', 'trait', 'property', 'cluster'] as const)
    .filter((part) => origin[part] !== undefined)
    .map((part) => `${part} ${origin[part]}`)
    .join(', ');
  const notes = [owners, origin.from && `via ${describeOrigin(origin.from)}`].filter(Boolean).join(', ');
  return position && notes ? `${position} (${notes})` : position || notes;
}

/** `spec.containers[0].name`, or `metadata.labels["app.kubernetes.io/name"]` for a key that needs quotes. */
export function describePath(path: FieldPath): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}
