import { z } from 'zod';
import { stringifyJson } from '../../core/objects/json.js';
import { HttpError } from '../errors.js';
import type { Served } from '../served.js';

export const API_VERSIONS = ['v1', 'v1alpha1'] as const;
export type ApiVersion = (typeof API_VERSIONS)[number];

export class Reply {
  readonly type: string;
  readonly body: Buffer;

  constructor(type: string, body: string | Buffer) {
    this.type = type;
    this.body = Buffer.from(body);
  }
}

export interface RouteRequest {
  served: Served;
  api: ApiVersion;
  /** The values of the `:parts` of the route's path. */
  path: Record<string, string>;
  /** The query as it was sent. */
  parameters: Record<string, string>;
}

interface Description {
  path: string;
  summary: string;
  /** The media types that it can answer with, besides JSON. */
  media?: readonly string[];
  /** The reply depends on more than the graph, and so is not kept until the graph changes. */
  isVolatile?: boolean;
}

export interface Route extends Description {
  query: z.ZodObject;
  reply?: z.ZodType;
  answer(request: RouteRequest): Promise<Reply>;
}

type Answer<Body extends z.ZodType> = z.output<Body> | Reply;

interface Definition<Query extends z.ZodRawShape, Body extends z.ZodType> extends Description {
  query: Query;
  reply?: Body;
  handle(request: RouteRequest, query: z.output<z.ZodObject<Query>>): Answer<Body> | Promise<Answer<Body>>;
}

/** One GET route. Its schemas check the query, type the handler, and describe both in OpenAPI. */
export function route<Query extends z.ZodRawShape, Body extends z.ZodType = z.ZodNever>({
  handle,
  ...definition
}: Definition<Query, Body>): Route {
  const query = z.object(definition.query);
  return {
    ...definition,
    query,
    async answer(request) {
      const result = await handle(request, parseQuery(query, request.parameters));
      return result instanceof Reply ? result : new Reply('application/json', stringifyJson(result));
    },
  };
}

function parseQuery<Query extends z.ZodObject>(
  query: Query,
  parameters: Record<string, string>,
): z.output<Query> {
  // Clients send `namespace=` for none.
  const given = Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== ''));
  const parsed = query.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path: [name = ''], message }) => {
    return name in given ? `${String(name)}: ${message}.` : `${String(name)} is required.`;
  });
  throw new HttpError('invalid_argument', faults.join(' '));
}
