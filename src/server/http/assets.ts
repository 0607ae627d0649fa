import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { refusal } from '../../core/errors.ts';
import { LOGO_TYPES, LOGOS } from '../../core/model/brand.ts';
import { packagePath } from '../../package.ts';
import { BUNDLE_PATH } from '../components/bundles.ts';
import type { Site } from '../site.ts';

// The files that pages load: the product's own, the author's bundles, and logos.

/** An SVG file that is opened by itself is a page, and could otherwise run script. */
const RUNS_NOTHING = {
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; sandbox",
};

const missing = () => refusal('NOT_FOUND', (m) => m.requests.nothingHere);

const acceptsGzip = ({ request }: FastifyReply) =>
  /\bgzip\b/.test(request.headers['accept-encoding'] ?? '');

/** The build writes a gzipped copy beside each asset. A name holds the hash of its content, so it never goes stale. */
async function sendAsset(reply: FastifyReply, name: string): Promise<FastifyReply> {
  const { default: send } = await import('@fastify/send');
  const [{ raw }, takesGzip] = [reply.request, acceptsGzip(reply)];
  const { statusCode, headers, stream } = await send(
    raw,
    encodeURI(takesGzip ? `${name}.gz` : name),
    {
      root: packagePath('dist/web/_/assets'),
      index: false,
      acceptRanges: false,
      maxAge: '1y',
      immutable: true,
    },
  );
  if (statusCode !== 200 && statusCode !== 304) throw missing();
  if (takesGzip) reply.header('content-encoding', 'gzip');
  return reply
    .code(statusCode)
    .headers({ ...headers, vary: 'accept-encoding' })
    .type(`${send.mime.getType(name)}; charset=utf-8`)
    .send(stream);
}

async function sendBundle({ bundles }: Site, reply: FastifyReply, name: string) {
  const content = bundles?.content(name, acceptsGzip(reply));
  if (!content) throw missing();
  const { default: send } = await import('@fastify/send');
  if (acceptsGzip(reply)) reply.header('content-encoding', 'gzip');
  return reply
    .headers({
      ...RUNS_NOTHING,
      'cache-control': 'public, max-age=31536000, immutable',
      vary: 'accept-encoding',
    })
    .type(`${send.mime.getType(name)}; charset=utf-8`)
    .send(content);
}

/** Of the application's folder, only the logos that the specification names are served. */
async function sendLogo({ app, folder, dev }: Site, reply: FastifyReply, path: string) {
  if (![app.model.purpose, ...app.model.screens].some(({ logo }) => logo === path)) throw missing();
  const content = await readFile(join(folder, path)).catch(() => Promise.reject(missing()));
  return reply
    .headers({ ...RUNS_NOTHING, 'cache-control': dev ? 'no-store' : 'public, max-age=3600' })
    .type(LOGO_TYPES[extname(path).slice(1).toLowerCase()] ?? '')
    .send(content);
}

export function registerAssets(server: FastifyInstance, site: Site): void {
  const serve = (path: string, send: (reply: FastifyReply, name: string) => Promise<unknown>) =>
    server.get<{ Params: { '*': string } }>(`${path}*`, (request, reply) =>
      send(reply, request.params['*']),
    );
  serve('/_/assets/', sendAsset);
  serve(BUNDLE_PATH, (reply, name) => sendBundle(site, reply, name));
  serve(LOGOS, (reply, path) => sendLogo(site, reply, path));
}
