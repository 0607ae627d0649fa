import type { Connection, Reader } from '../database.ts';
import { firstOf, insertInto } from './table.ts';

/** Links a person to their account at a company's identity provider. */
export interface IdentityRow {
  issuer: string;
  subject: string;
  person: string;
}

export const identitiesTable = {
  insert: insertInto<IdentityRow>('nf_identities'),

  find: (reader: Reader, issuer: string, subject: string) =>
    firstOf(
      reader.rows<IdentityRow>('SELECT * FROM nf_identities WHERE issuer = $1 AND subject = $2', [
        issuer,
        subject,
      ]),
    ),

  of: (reader: Reader, person: string) =>
    reader.rows<IdentityRow>('SELECT * FROM nf_identities WHERE person = $1', [person]),

  removePerson: (transaction: Connection, person: string) =>
    transaction.run('DELETE FROM nf_identities WHERE person = $1', [person]),
};
