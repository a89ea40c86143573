import { type Context, Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import { asHttpError, HttpError } from './errors.js';
import type { Metrics } from './metrics.js';
import { describeRoutes } from './openapi.js';
import { pageDataHandler, pageResponse } from './page.js';
import { ROUTES } from './routes/index.js';
import { API_VERSIONS, type ApiVersion, type Reply, type Route } from './routes/route.js';
import type { Served } from './served.js';

const CACHE = { max: 2000, maxSize: 64 * 1024 * 1024 };

/** The HTTP routes. Requests reach them only once `Access` has let them through. */
export function createApp(served: Served, metrics: Metrics, onBug: (error: unknown) => void): Hono {
  const app = new Hono();
  const replies = served.untilChanged(() => {
    return new LRUCache<string, Reply>({
      ...CACHE,
      sizeCalculation: ({ body }, url) => body.length + url.length,
    });
  });

  async function answer(route: Route, api: ApiVersion, { req }: Context): Promise<Reply> {
    // Taken before the work, so that a reply that outlasts a change lands in the cache that was dropped.
    const cache = route.isVolatile ? undefined : replies();
    const cached = cache?.get(req.url);
    if (cached) return cached;
    const reply = await route.answer({ served, api, path: req.param(), parameters: req.query() });
    cache?.set(req.url, reply);
    return reply;
  }

  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', (c) => {
    const reason = served.unreadyBecause;
    return reason ? c.json({ status: 'unavailable', reason }, 503) : c.json({ status: 'ok' });
  });
  app.get('/metrics', async (c) =>
    c.text(await metrics.render(), 200, { 'Content-Type': 'text/plain; version=0.0.4' }),
  );
  app.get('/', pageResponse);
  const pageData = pageDataHandler(served);
  app.get('/page.json', ({ req }) => pageData(req.query('environment')));

  for (const api of API_VERSIONS) {
    const prefix = `/api/${api}`;
    app.get(`${prefix}/openapi.json`, (c) => c.json(describeRoutes(ROUTES, prefix, served.version)));
    app.get(`${prefix}/watch`, () => {
      throw new HttpError('invalid_argument', 'This is a WebSocket. Connect to it with a WebSocket client.');
    });
    for (const route of ROUTES) {
      app.get(prefix + route.path, async (c) => {
        const { body, type } = await answer(route, api, c);
        return new Response(body, { headers: { 'Content-Type': type } });
      });
    }
  }

  app.notFound(({ req }) => {
    if (req.method === 'OPTIONS') return new Response(null, { status: 204 });
    if (!['GET', 'HEAD'].includes(req.method)) {
      return responseTo(new HttpError('method_not_allowed', 'The server only reads. Use GET.'));
    }
    return responseTo(new HttpError('not_found', 'There is no such route. /api/v1/openapi.json lists them.'));
  });
  app.onError((thrown) => {
    const error = asHttpError(thrown);
    if (!error) onBug(thrown);
    return responseTo(
      error ?? new HttpError('internal', "This is a bug in Keelson. The server's log has more."),
    );
  });
  return app;
}

function responseTo({ body, status, headers }: HttpError): Response {
  return new Response(body, { status, headers });
}
