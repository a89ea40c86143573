import { z } from 'zod';
import type { Route } from './routes/route.js';
import { failure } from './schemas.js';

function schemaOf(shape: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(shape, { target: 'openapi-3.0', io: 'input' });
}

function parametersOf({ path, query }: Route): object[] {
  const { properties = {}, required = [] } = schemaOf(query);
  const inPath = Array.from(path.matchAll(/:(\w+)/g), ([, name]) => {
    return { name, in: 'path', required: true, schema: { type: 'string' } };
  });
  const inQuery = Object.entries(properties).map(([name, schema]) => {
    return { name, in: 'query', required: required.includes(name), schema };
  });
  return [...inPath, ...inQuery];
}

function operationOf(route: Route): object {
  const json = route.reply && { 'application/json': { schema: schemaOf(route.reply) } };
  const others = Object.fromEntries((route.media ?? []).map((type) => [type, {}]));
  const refusal = { 'application/json': { schema: schemaOf(failure) } };
  return {
    summary: route.summary,
    parameters: parametersOf(route),
    responses: {
      200: { description: 'The answer.', content: { ...json, ...others } },
      default: { description: 'Why there is no answer.', content: refusal },
    },
  };
}

/** An OpenAPI 3.0 document, made from the same table that serves the routes. */
export function describeRoutes(routes: readonly Route[], prefix: string, version: string): object {
  const paths = routes.map((route) => [
    prefix + route.path.replace(/:(\w+)/g, '{$1}'),
    { get: operationOf(route) },
  ]);
  return {
    openapi: '3.0.3',
    info: { title: 'Keelson graph API', version },
    security: [{ token: [] }, {}],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths: Object.fromEntries(paths),
  };
}
