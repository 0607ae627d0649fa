import type { SignInMethod } from '../../core/api/identity.ts';
import type { Connection, Reader } from '../database.ts';
import { firstOf, insertInto, removeBy } from './table.ts';

/** A challenge is a sign-in that still awaits its second factor. The last three are one-time links. */
export type CredentialKind =
  'session' | 'challenge' | 'token' | 'calendar' | 'recovery' | 'password' | 'signUp' | 'setup';

/** A random secret, of which only the hash is kept. */
export interface CredentialRow {
  hash: string;
  kind: CredentialKind;
  person: string | null;
  created_at: string;
  expires_at: string | null;
  /** A token's name, or as JSON what a sign-up link invites to. */
  name: string | null;
  /** Where a sign-up link went. */
  address: string | null;
  /** How a session or a challenge began, and how many factors it has shown. */
  method: SignInMethod | null;
  factors: number | null;
}

export type CredentialKey = [hash: string, kind: CredentialKind, now: string];

const IS_CURRENT = '(c.expires_at IS NULL OR c.expires_at > $3)';
const IS_VALID = `c.hash = $1 AND c.kind = $2 AND ${IS_CURRENT}`;

export const credentialsTable = {
  insert: insertInto<CredentialRow>('nf_credentials'),

  valid: (reader: Reader, key: CredentialKey) =>
    firstOf(reader.rows<CredentialRow>(`SELECT * FROM nf_credentials c WHERE ${IS_VALID}`, key)),

  /** Makes a lookup of a valid credential's active holder, `u`. It gives `columns`, then the credential's `factors`. */
  holderLookup(columns: string) {
    const sql = `SELECT ${columns}, c.factors FROM nf_credentials c JOIN "User" u ON u.id = c.person WHERE ${IS_VALID} AND u.active`;
    return (reader: Reader, key: CredentialKey) => reader.cells(sql, key);
  },

  /** Those that have not expired, newest first. */
  heldBy: (reader: Reader, person: string, kind: CredentialKind, now: string) =>
    reader.rows<CredentialRow>(
      `SELECT * FROM nf_credentials c WHERE person = $1 AND kind = $2 AND ${IS_CURRENT} ORDER BY created_at DESC, hash`,
      [person, kind, now],
    ),

  remove: (transaction: Connection, hash: string) =>
    transaction.run('DELETE FROM nf_credentials WHERE hash = $1', [hash]),

  removeByStartOfHash: (transaction: Connection, person: string, start: string) =>
    transaction.run('DELETE FROM nf_credentials WHERE person = $1 AND hash LIKE $2', [
      person,
      `${start}%`,
    ]),

  removeAll: (transaction: Connection, kind: CredentialKind, person: string | null) =>
    transaction.run(
      `DELETE FROM nf_credentials WHERE kind = $1 AND ${person === null ? 'person IS NULL' : 'person = $2'}`,
      [kind, person],
    ),

  removeSignUps: (transaction: Connection, address: string) =>
    transaction.run(
      "DELETE FROM nf_credentials WHERE person IS NULL AND kind = 'signUp' AND address = $1",
      [address],
    ),

  removePerson: removeBy('nf_credentials', 'person'),

  removeExpired: (transaction: Connection, now: string) =>
    transaction.run('DELETE FROM nf_credentials WHERE expires_at < $1', [now]),
};
