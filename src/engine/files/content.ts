import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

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

/** As much as the MIME Sniffing standard looks at. */
const SNIFFED_BYTES = 1445;

/** For content that is said to be plain text, the standard's answer is whether it is text or binary. */
async function isText(path: string): Promise<boolean> {
  const { computedMIMEType } = await import('whatwg-mimetype');
  const start = await buffer(createReadStream(path, { end: SNIFFED_BYTES - 1 }));
  // The standard counts a vertical tab as binary, but Word and FileMaker write it for a line break.
  const bytes = start.filter((byte) => byte !== 0x0b);
  return computedMIMEType(bytes, { contentTypeHeader: 'text/plain' }).essence === 'text/plain';
}

/** The type of a file by its content, and the extensions that fit that content. */
export async function identify(
  path: string,
  name: string,
): Promise<{ type: string; extensions: string[] }> {
  const extension = /\.([a-z0-9]{1,12})$/i.exec(name)?.[1]?.toLowerCase() ?? '';
  const named = extension === '' || NOT_TEXT.test(extension) ? [] : [extension];
  const { fileTypeFromFile, supportedExtensions } = await import('file-type');
  const found = await fileTypeFromFile(path).catch(() => undefined);
  // Text wins, since a few letters such as "BM" pass for some formats. But a PDF may be all text.
  if (found?.ext !== 'pdf' && (await isText(path)))
    return { type: TEXT_TYPES.get(extension) ?? 'text/plain', extensions: ['txt', ...named] };
  if (found)
    return { type: found.mime, extensions: [found.ext, ...(ALIASES.get(found.ext) ?? [])] };
  const isCheckable =
    supportedExtensions.has(extension) || TEXT_TYPES.has(extension) || extension === 'txt';
  return { type: 'application/octet-stream', extensions: isCheckable ? [] : named };
}
