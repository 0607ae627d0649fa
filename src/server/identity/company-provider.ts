import type { ClientAuth, Configuration } from 'openid-client';
import type { CompanySettings } from './company-settings.ts';

const PATIENCE_SECONDS = 10;

/** The state of a sign-in, which a cookie holds while the browser is at the provider. */
export interface Departure {
  state: string;
  nonce: string;
  verifier: string;
}

export interface CompanyIdentity {
  issuer: string;
  subject: string;
  /** Only if the provider has verified it. */
  email?: string;
  name?: string;
  groups: string[];
}

const library = () => import('openid-client');
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

async function discover({ issuer, clientId, clientSecret }: CompanySettings) {
  const client = await library();
  const authenticate: ClientAuth = (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const withSecret = takesPost ? client.ClientSecretPost : client.ClientSecretBasic;
    return (clientSecret ? withSecret(clientSecret) : client.None())(server, ...request);
  };
  // Without the first, the library trusts TLS and leaves an ID token's signature unchecked.
  const execute = [client.enableNonRepudiationChecks];
  if (issuer.protocol === 'http:') execute.push(client.allowInsecureRequests);
  const options = { execute, timeout: PATIENCE_SECONDS };
  return client.discovery(issuer, clientId, undefined, authenticate, options);
}

/** The authorization code flow of OpenID Connect, with PKCE, state and nonce. */
export class CompanyProvider {
  private discovery: Promise<Configuration> | undefined;

  constructor(readonly settings: CompanySettings) {}

  /** Asked on first use, so that a provider that is down does not keep the server from starting. */
  private configuration(): Promise<Configuration> {
    this.discovery ??= discover(this.settings).catch((error) => {
      this.discovery = undefined;
      throw error;
    });
    return this.discovery;
  }

  async depart(returnTo: string): Promise<{ url: string; departure: Departure }> {
    const client = await library();
    const [state, nonce] = [client.randomState(), client.randomNonce()];
    const verifier = client.randomPKCECodeVerifier();
    const url = client.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: returnTo,
      scope: this.settings.scope,
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, departure: { state, nonce, verifier } };
  }

  async identify(returnedTo: URL, { state, nonce, verifier }: Departure): Promise<CompanyIdentity> {
    const [client, configuration] = [await library(), await this.configuration()];
    const { groupsClaim, verifiedClaim, roles } = this.settings;
    const tokens = await client.authorizationCodeGrant(configuration, returnedTo, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims();
    if (!claims) throw new Error('The provider gave no ID token.');
    // Some providers put little into the token, and the rest at their user info endpoint.
    const wanted = ['email', verifiedClaim, ...(roles.length > 0 ? [groupsClaim] : [])];
    const asks =
      wanted.some((claim) => claims[claim] === undefined) &&
      configuration.serverMetadata().userinfo_endpoint;
    const info: Record<string, unknown> = asks
      ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
      : {};
    // An address counts only with the word of the same source that it is verified.
    const vouching = [claims, info].find(
      (source) => source.email && [true, 'true'].includes(source[verifiedClaim] as string),
    );
    return {
      issuer: claims.iss,
      subject: claims.sub,
      email: textOf(vouching?.email),
      name: textOf(claims.name ?? info.name),
      groups: [claims[groupsClaim] ?? info[groupsClaim]]
        .flat()
        .flatMap((group) => textOf(group) ?? []),
    };
  }
}
