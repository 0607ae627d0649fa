import { readFile } from 'node:fs/promises';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { refusal } from '../../core/errors.ts';
import { packagePath } from '../../package.ts';
import { PAGE_POLICY } from './guards.ts';

const missing = () => refusal('NOT_FOUND', (m) => m.requests.nothingHere);

/** The build writes a gzipped copy beside each asset. A name holds the hash of its content, so it never goes stale. */
async function sendAsset(reply: FastifyReply, name: string): Promise<FastifyReply> {
  const { default: send } = await import('@fastify/send');
  const { raw, headers: asked } = reply.request;
  const takesGzip = /\bgzip\b/.test(asked['accept-encoding'] ?? '');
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

/** Every address outside the API is the one page, whose script takes it from there. */
export function registerPages(server: FastifyInstance): void {
  server.get<{ Params: { '*': string } }>('/_/assets/*', (request, reply) =>
    sendAsset(reply, request.params['*']),
  );
  server.setNotFoundHandler(async ({ method, url }, reply) => {
    if ((method !== 'GET' && method !== 'HEAD') || /^\/api([/?]|$)/.test(url)) throw missing();
    const page = await readFile(packagePath('dist/web/index.html')).catch(() =>
      Promise.reject(refusal('UNAVAILABLE', (m) => m.requests.notBuilt)),
    );
    const headers = {
      'content-security-policy': PAGE_POLICY,
      'x-frame-options': 'DENY',
      'cache-control': 'no-cache',
    };
    return reply.code(200).type('text/html; charset=utf-8').headers(headers).send(page);
  });
}
