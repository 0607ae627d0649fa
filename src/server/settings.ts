import type { AppOptions } from '../engine/open.ts';
import type { Environment } from './site.ts';

/** A server that cannot start, for a reason that its operator can mend. */
export class StartFault extends Error {
  override readonly name = 'StartFault';
}

function urlIn(env: Environment, name: string, protocols: string[]): URL | undefined {
  const text = env[name];
  if (!text) return undefined;
  if (URL.canParse(text) && protocols.includes(new URL(text).protocol)) return new URL(text);
  throw new StartFault(
    `${name} must be a URL that starts with ${protocols.map((protocol) => `${protocol}//`).join(' or ')}.`,
  );
}

export function publicOrigin(env: Environment): string | undefined {
  const url = urlIn(env, 'PUBLIC_URL', ['http:', 'https:']);
  if (url && url.pathname !== '/')
    throw new StartFault('PUBLIC_URL cannot have a path: an application needs a host of its own.');
  return url?.origin;
}

export function appOptions(env: Environment): AppOptions {
  if (env.LOG_LEVEL && !['info', 'error'].includes(env.LOG_LEVEL))
    throw new StartFault('LOG_LEVEL is `info` or `error`.');
  const origin = publicOrigin(env);
  return {
    sendsMail: urlIn(env, 'SMTP_URL', ['smtp:', 'smtps:']) !== undefined,
    ...(origin && { origin }),
  };
}
