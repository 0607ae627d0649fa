import { isUtf8 } from 'node:buffer';

/** Plain text cannot be told apart by content, so among these the name decides. */
const TEXT_TYPES = new Map([
  ['csv', 'text/csv'],
  ['tsv', 'text/tab-separated-values'],
  ['md', 'text/markdown'],
  ['json', 'application/json'],
  ['eml', 'message/rfc822'],
  ['ics', 'text/calendar'],
]);

/** What a file's first bytes show, and the other extensions that such a file goes by. */
const ALIASES = new Map([
  ['jpg', ['jpeg']],
  ['tif', ['tiff']],
  ['cfb', ['doc', 'xls', 'ppt', 'msg']],
]);

const NOT_TEXT =
  /^(png|jpe?g|gif|webp|avif|heic|tiff?|bmp|pdf|zip|docx?|xlsx?|pptx?|od[tsp]|mp[34]|mov)$/;

function looksLikeText(bytes: Buffer): boolean {
  const start = bytes.subarray(0, 8192);
  const isUtf16 = ['fffe', 'feff'].includes(start.subarray(0, 2).toString('hex'));
  return (
    isUtf16 ||
    start.every((byte) => byte >= 32 || (byte >= 9 && byte <= 13) || (byte === 27 && isUtf8(bytes)))
  );
}

/** The type of a file by its content, and the extensions that fit that content. */
export async function identify(
  bytes: Buffer,
  name: string,
): Promise<{ type: string; extensions: string[] }> {
  const extension = /\.([a-z0-9]{1,12})$/i.exec(name)?.[1]?.toLowerCase() ?? '';
  const named = extension === '' || NOT_TEXT.test(extension) ? [] : [extension];
  // Text comes first, since a few letters are enough to pass for some formats.
  if (looksLikeText(bytes) && !bytes.subarray(0, 5).equals(Buffer.from('%PDF-'))) {
    return { type: TEXT_TYPES.get(extension) ?? 'text/plain', extensions: ['txt', ...named] };
  }
  const { fileTypeFromBuffer, supportedExtensions } = await import('file-type');
  const found = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (found)
    return { type: found.mime, extensions: [found.ext, ...(ALIASES.get(found.ext) ?? [])] };
  const isCheckable =
    supportedExtensions.has(extension) || TEXT_TYPES.has(extension) || extension === 'txt';
  return { type: 'application/octet-stream', extensions: isCheckable ? [] : named };
}
