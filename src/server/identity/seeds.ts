import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { StartFault } from '../settings.ts';
import type { Environment } from '../site.ts';

// Checking a code takes the seed itself, so it cannot be hashed. With TOTP_KEY it is encrypted.

const CIPHER = 'aes-256-gcm';
const SHORTEST_KEY = 32;

export function seedKey({ TOTP_KEY: text }: Environment): Buffer | undefined {
  if (!text) return undefined;
  if (text.length < SHORTEST_KEY)
    throw new StartFault(`TOTP_KEY must be at least ${SHORTEST_KEY} random characters.`);
  return Buffer.from(hkdfSync('sha256', text, '', 'second factor seeds', 32));
}

export function sealSeed(key: Buffer | undefined, person: string, seed: string): string {
  if (!key) return seed;
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(person));
  const sealed = Buffer.concat([cipher.update(seed), cipher.final()]);
  const parts = [nonce, sealed, cipher.getAuthTag()].map((part) => part.toString('base64url'));
  return [CIPHER, ...parts].join(':');
}

/** Decrypts a stored seed. Undefined if `key` is not the one that encrypted it. */
export function openSeed(key: Buffer | undefined, person: string, stored: string) {
  const [, nonce, sealed, tag] = stored.split(':').map((part) => Buffer.from(part, 'base64url'));
  if (!nonce || !sealed || !tag) return stored;
  if (!key) return undefined;
  try {
    const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: 16 });
    decipher.setAAD(Buffer.from(person)).setAuthTag(tag);
    return Buffer.concat([decipher.update(sealed), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
