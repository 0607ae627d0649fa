import { unescape as percentDecoded } from 'node:querystring';
import type { HttpPayload } from '../../engine/calls/delivery.ts';
import type { Environment } from '../site.ts';

// A reply may become part of a record, so only credentials are blanked out of it. Variables also hold
// base URLs, account numbers and the like, which a receiver has good reason to send back.

const CREDENTIAL_WORD =
  /(key|token|secret|password|passwd|credential|cookie|signature)s?$|^(o?auth|authorization|bearer|pass|passphrase|pat|pin|pwd|session|sig)$/;

/** Whether the name of a variable, a header or a query parameter says that it holds a credential. */
function namesCredential(name: string): boolean {
  const words = name.toLowerCase().split(/[^a-z]+/);
  return words.some((word) => CREDENTIAL_WORD.test(word));
}

/** The HTTP client would drop a name and password in the URL without a word. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
}

/** The credentials in a request. `url` is its address with the variables filled in. */
export function credentialsIn(payload: HttpPayload, url: URL, env: Environment): string[] {
  const variablesOf = (parts: HttpPayload['url']) =>
    parts.flatMap((part) => (typeof part === 'string' ? [] : part.env));
  const inHeaders = payload.headers.flatMap(({ name, value }) =>
    variablesOf(value).filter((variable) => namesCredential(name) || namesCredential(variable)),
  );
  // A variable that begins the URL or is its host is an address, even if it is called TOKEN_URL.
  const isHost = (name: string) => [url.host, url.hostname].includes(env[name] ?? '');
  const inPath = variablesOf(payload.url.slice(1)).filter(
    (name) => namesCredential(name) && !isHost(name),
  );
  const values = [...inHeaders, ...inPath, payload.sign].flatMap(
    (name) => (name && env[name]) || [],
  );

  // A record's value in the query is no credential, whatever its parameter is called.
  const configured = variablesOf(payload.url).map((name) => percentDecoded(env[name] ?? ''));
  const inQuery = url.search
    .split(/[?&]/)
    .map((pair) => pair.split(/=(.*)/s).map((part) => percentDecoded(part)))
    .flatMap(([name = '', value = '']) =>
      namesCredential(name) && configured.some((text) => text.includes(value)) ? value : [],
    );
  return [
    ...values,
    ...values.map((value) => value.replace(/^(Bearer|Basic|Token) +/i, '')),
    ...inQuery,
    percentDecoded(url.password || url.username),
    basicCredentials(url) ?? '',
  ];
}
