import { Construct } from 'constructs';
import { ApiObject, type ApiObjectProps } from './api-object.js';
import { isApiObject } from './internal/tree.js';
import { Yaml } from './yaml.js';

export interface IncludeProps {
  /** The path or HTTP(S) URL of a YAML file. */
  readonly url: string;
  /**
   * For a subclass that already has the documents. `url` then only names them in messages.
   * @internal
   */
  readonly documents?: unknown[];
}

/** Adds each document of a manifest file to the chart. */
export class Include extends Construct {
  constructor(scope: Construct, id: string, props: IncludeProps) {
    super(scope, id);
    const documents = (props.documents ?? Yaml.load(props.url)) as ApiObjectProps[];
    let unnamed = 0;
    for (const [index, document] of documents.entries()) {
      if (typeof document.apiVersion !== 'string') {
        throw new Error(
          `Document ${index + 1} of ${props.url} has no apiVersion. Include takes only Kubernetes objects.`,
        );
      }
      const name = document.metadata?.name ?? `object${unnamed++}`;
      const parts = [name, document.kind?.toLowerCase(), document.metadata?.namespace];
      new ApiObject(this, parts.filter(Boolean).join('-'), document);
    }
  }

  get apiObjects(): ApiObject[] {
    return this.node.children.filter(isApiObject);
  }
}
