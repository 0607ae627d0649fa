import { assignableRoles } from '../../core/access/actor.ts';
import type { Model } from '../../core/model/model.ts';
import { suggestion } from '../../core/suggest.ts';
import { StartFault } from '../settings.ts';
import type { Environment } from '../site.ts';

export interface CompanySettings {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scope: string;
  groupsClaim: string;
  verifiedClaim: string;
  /** The provider decides who has the roles that are named here. */
  roles: { role: string; group: string }[];
}

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** What to call the provider, if there is one. */
export function companyName(env: Environment): string | undefined {
  const { OIDC_ISSUER: issuer, OIDC_NAME: name } = env;
  return issuer && URL.canParse(issuer) ? name || new URL(issuer).hostname : undefined;
}

/** Semicolons part the pairs, since a directory's name for a group has commas and equals signs. */
function rolesIn(text: string, model: Model): CompanySettings['roles'] {
  const known = assignableRoles(model).map(({ name }) => name);
  const pairs = text.split(';').filter((pair) => pair.trim());
  return pairs.map((pair) => {
    const [, role, group] = /^\s*(\w+)\s*=\s*(\S.*?)\s*$/s.exec(pair) ?? [];
    if (!role || !group)
      throw new StartFault(`OIDC_ROLES takes ROLE=GROUP between semicolons, not \`${pair}\`.`);
    if (known.includes(role)) return { role, group };
    const help = suggestion(role, known) ?? '';
    throw new StartFault(`OIDC_ROLES names \`${role}\`, which is no role. ${help}`.trim());
  });
}

export function companySettings(env: Environment, model: Model): CompanySettings | undefined {
  const { OIDC_ISSUER: address, OIDC_CLIENT_ID: clientId } = env;
  if (!address && !clientId) return undefined;
  if (!address || !clientId)
    throw new StartFault('Company sign-in needs both OIDC_ISSUER and OIDC_CLIENT_ID.');
  const issuer = URL.canParse(address) ? new URL(address) : undefined;
  const isLocal = issuer?.protocol === 'http:' && LOOPBACK.includes(issuer.hostname);
  if (!issuer || (issuer.protocol !== 'https:' && !isLocal))
    throw new StartFault('OIDC_ISSUER must be a URL that starts with https://.');
  const scopes = (env.OIDC_SCOPES || 'email profile').split(/[\s,]+/).filter(Boolean);
  return {
    issuer,
    clientId,
    clientSecret: env.OIDC_CLIENT_SECRET || undefined,
    scope: [...new Set(['openid', ...scopes])].join(' '),
    groupsClaim: env.OIDC_GROUPS_CLAIM || 'groups',
    verifiedClaim: env.OIDC_VERIFIED_CLAIM || 'email_verified',
    roles: rolesIn(env.OIDC_ROLES ?? '', model),
  };
}
