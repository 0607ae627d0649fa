import contentDisposition from 'content-disposition';
import type { ApiRequest } from './api-request.ts';
import { ByteAllowance, MEGABYTE } from './byte-allowance.ts';
import { callerOf } from './caller.ts';

/** The only types that a browser is allowed to show; none of them runs script in this origin. */
const VIEWABLE = [
  'image/png',
  'image/jpeg',
  'image/gif',
  'image/webp',
  'image/avif',
  'application/pdf',
];
const INERT = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";

const downloads = new ByteAllowance(128 * MEGABYTE, (m) => m.limits.downloads);

interface Download {
  inline?: boolean;
  /** How many bytes stay in memory until the answer has been read. */
  held: number;
  /** The server made the file itself, so its type can be trusted. */
  isOwn?: boolean;
}

/** Sets the headers with which a file is served. */
export function startDownload(
  { request, reply }: ApiRequest,
  file: { name: string; type: string; size: number },
  { inline, held, isOwn }: Download,
): void {
  downloads.take(callerOf(request).key, held, reply);
  const isViewable = VIEWABLE.includes(file.type);
  reply.type(isViewable || isOwn ? file.type : 'application/octet-stream').headers({
    'content-length': file.size,
    'content-disposition': contentDisposition(file.name, {
      type: isViewable && inline ? 'inline' : 'attachment',
      fallback: file.name.replace(/[^ -~]/g, '_'),
    }),
    // Chromium's PDF viewer does not start in a sandbox.
    'content-security-policy': file.type === 'application/pdf' ? INERT : `${INERT}; sandbox`,
    'cross-origin-resource-policy': 'same-origin',
  });
}
