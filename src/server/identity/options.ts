import type { SignInOptions } from '../../core/api/identity.ts';
import type { Site } from '../site.ts';
import { companyName } from './company-settings.ts';

export function signInOptions({ app, env, dev }: Site): SignInOptions {
  return {
    company: (!dev && companyName(env)) || null,
    mail: app.sendsMail,
    signUp: app.sendsMail && app.model.roles.some((role) => role.signUp),
  };
}
