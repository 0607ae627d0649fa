import { isEmailAddress } from '../core/fields/text.ts';
import type { AppOptions } from '../engine/open.ts';
import type { Environment } from './site.ts';

/** A server that cannot start, for a reason that its operator can mend. */
export class StartFault extends Error {
  override readonly name = 'StartFault';
}

function urlIn(env: Environment, name: string, protocols: string[]): URL | undefined {
  const text = env[name];
  if (!text) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.hostname && protocols.includes(url.protocol)) return url;
  throw new StartFault(
    `${name} must be a URL that starts with ${protocols.map((protocol) => `${protocol}//`).join(' or ')} and names a host.`,
  );
}

export function publicOrigin(env: Environment): string | undefined {
  const url = urlIn(env, 'PUBLIC_URL', ['http:', 'https:']);
  if (url && url.pathname !== '/')
    throw new StartFault('PUBLIC_URL cannot have a path: an application needs a host of its own.');
  return url?.origin;
}

function requireSender({ MAIL_FROM: sender }: Environment): void {
  if (!sender || isEmailAddress(/<(.*)>\s*$/.exec(sender)?.[1] ?? sender.trim())) return;
  throw new StartFault('MAIL_FROM must be an email address, or `Name <address>`.');
}

export function appOptions(env: Environment): AppOptions {
  if (env.LOG_LEVEL && !['info', 'error'].includes(env.LOG_LEVEL))
    throw new StartFault('LOG_LEVEL is `info` or `error`.');
  requireSender(env);
  const origin = publicOrigin(env);
  return {
    sendsMail: urlIn(env, 'SMTP_URL', ['smtp:', 'smtps:']) !== undefined,
    ...(origin && { origin }),
  };
}
