import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { onTestFinished, vi } from 'vitest';

const newKey = () => ({
  ...generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' }),
  kid: 'example',
});
const KEY = newKey();

/**
 * An OpenID provider on loopback, which signs in whoever `account` holds the claims of, or refuses
 * if that is null. It listens at once, and works once `register` has told it where to send people.
 */
export async function companyProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // It warns that it keeps its state in memory.
  const warnings = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  onTestFinished(() => {
    warnings.mockRestore();
    server.closeAllConnections();
    server.close();
  });
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const company = {
    account: null,
    /** Publishes a key other than the one that it signs with. */
    forges: false,
    isDown: false,
    env: {
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: 'tasks',
      OIDC_CLIENT_SECRET: 'an example secret',
      OIDC_NAME: 'Example ID',
      OIDC_SCOPES: 'email profile groups',
    },
    register(origin, { ttl, ...options } = {}) {
      const provider = new Provider(issuer, {
        clients: [
          {
            client_id: 'tasks',
            client_secret: 'an example secret',
            redirect_uris: [`${origin}/api/oidc/callback`],
          },
        ],
        jwks: { keys: [KEY] },
        cookies: { keys: ['example'] },
        pkce: { required: () => true },
        features: { devInteractions: { enabled: false } },
        claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
        ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60, ...ttl },
        findAccount: (_, accountId) => ({ accountId, claims: () => company.account }),
        ...options,
      });
      const handle = provider.callback();
      server.on('request', async (request, response) => {
        if (company.isDown) return response.writeHead(503).end();
        if (company.forges && request.url === '/jwks') {
          const { kty, n, e, kid } = newKey();
          response.setHeader('content-type', 'application/json');
          return response.end(JSON.stringify({ keys: [{ kty, n, e, kid }] }));
        }
        if (!request.url.startsWith('/interaction/')) return handle(request, response);
        const accountId = company.account?.sub;
        if (!accountId)
          return provider.interactionFinished(request, response, { error: 'access_denied' });
        const grant = new provider.Grant({ accountId, clientId: 'tasks' });
        grant.addOIDCScope('openid email profile groups');
        const result = { login: { accountId }, consent: { grantId: await grant.save() } };
        return provider.interactionFinished(request, response, result);
      });
    },
  };
  return company;
}
