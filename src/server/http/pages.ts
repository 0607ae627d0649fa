import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { refusal } from '../../core/errors.ts';
import { packagePath } from '../../package.ts';
import { PAGE_POLICY } from './guards.ts';

const TYPES = new Map([
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
]);

const missing = () => refusal('NOT_FOUND', (m) => m.requests.nothingHere);

/** An asset's name holds the hash of its content, so it is read and compressed once. */
const assets = new Map<string, { plain: Buffer; zipped: Buffer }>();

async function sendAsset(reply: FastifyReply, name: string): Promise<FastifyReply> {
  const type = TYPES.get(extname(name));
  if (!type || !/^[\w-][\w.-]*$/.test(name)) throw missing();
  let asset = assets.get(name);
  if (!asset) {
    const plain = await readFile(packagePath(`dist/web/_/assets/${name}`)).catch(() =>
      Promise.reject(missing()),
    );
    asset = { plain, zipped: await promisify(gzip)(plain, { level: 9 }) };
    assets.set(name, asset);
  }
  reply
    .type(type)
    .headers({ 'cache-control': 'public, max-age=31536000, immutable', vary: 'accept-encoding' });
  const takesGzip = /\bgzip\b/.test(String(reply.request.headers['accept-encoding']));
  return takesGzip
    ? reply.header('content-encoding', 'gzip').send(asset.zipped)
    : reply.send(asset.plain);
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
