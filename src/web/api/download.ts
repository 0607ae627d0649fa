import { errorFrom, plainError, recheckSignIn } from './client.ts';
import { linkHeader } from './link.ts';
import type { RouteRequest } from './request.ts';
import { isChoiceSetAside, withinHeader } from './within.ts';

const KEPT_MS = 60_000;

function nameIn(disposition: string): string {
  const [, encoded] = /filename\*=UTF-8''([^;]+)/.exec(disposition) ?? [];
  const [, quoted = ''] = /filename="((?:\\.|[^"\\])*)"/.exec(disposition) ?? [];
  return encoded ? decodeURIComponent(encoded) : quoted.replace(/\\(.)/g, '$1');
}

/** For a file that the server may refuse to make. A plain link could not say why. */
export async function fetchFile({ path }: RouteRequest): Promise<File> {
  const offline = () => Promise.reject(plainError(0, 'OFFLINE'));
  const response = await fetch(path, {
    headers: { ...linkHeader(), ...(!isChoiceSetAside() && withinHeader()) },
  }).catch(offline);
  const content = await response.blob().catch(offline);
  if (!response.ok) {
    recheckSignIn(response.status);
    throw errorFrom(response.status, await content.text());
  }
  const name = nameIn(response.headers.get('content-disposition') ?? '');
  return new File([content], name, { type: content.type });
}

export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
