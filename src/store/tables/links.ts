import type { Connection, Reader } from '../database.ts';
import { ACTIVE_REVISION } from './meta.ts';
import { countOf, removeBy } from './table.ts';

/** A link that has been sent or shown. */
export interface LinkRow {
  /** Of its secret. */
  hash: string;
  role: string;
  record: string;
  created_at: string;
  expires_at: string | null;
}

/** Allows one placeholder in one delivery or kept result to be exchanged for a link. */
export interface UnsentLinkRow {
  /** The id of the delivery, or the key of the kept result. */
  carrier: string;
  placeholder: string;
  /** The stamp of the write that made it. */
  stamp: string;
  role: string;
  record: string;
  created_at: string;
}

const IS_VALID = '(expires_at IS NULL OR expires_at > $2)';

const byRole = (table: string) => ({
  renameRole: (transaction: Connection, former: string, name: string) =>
    transaction.run(`UPDATE ${table} SET role = $2 WHERE role = $1`, [former, name]),
  removeRole: removeBy(table, 'role'),
});

export const linksTable = {
  ...byRole('nf_links'),

  insertIfNew: (transaction: Connection, row: LinkRow) =>
    transaction.run(
      `INSERT INTO nf_links (hash, role, record, created_at, expires_at) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (hash) DO NOTHING`,
      [row.hash, row.role, row.record, row.created_at, row.expires_at],
    ),

  /** With the database's revision, which saves a request a query. */
  valid: async (reader: Reader, hash: string, now: string) =>
    (
      await reader.cells(
        `SELECT role, record, ${ACTIVE_REVISION} FROM nf_links WHERE hash = $1 AND ${IS_VALID}`,
        [hash, now],
      )
    )[0] as [role: string, record: string, revision: unknown] | undefined,

  countValid: (reader: Reader, record: string, now: string) =>
    countOf(
      reader.cells(`SELECT count(*) FROM nf_links WHERE record = $1 AND ${IS_VALID}`, [
        record,
        now,
      ]),
    ),

  /** The roles that have links, sent or not, each with the number of those that are valid. */
  roles: async (reader: Reader, now: string) =>
    (await reader.cells(
      `SELECT role, sum(valid) FROM (
         SELECT role, CASE WHEN expires_at IS NULL OR expires_at > $1 THEN 1 ELSE 0 END AS valid FROM nf_links
         UNION ALL SELECT role, 0 FROM nf_unsent_links) l
       GROUP BY role ORDER BY role`,
      [now],
    )) as [role: string, valid: unknown][],

  /** Whether a role's links, sent or not, lead to records in this table. */
  leadInto: async (reader: Reader, role: string, table: string) =>
    (
      await reader.cells(
        `SELECT 1 FROM (SELECT record FROM nf_links WHERE role = $1
           UNION ALL SELECT record FROM nf_unsent_links WHERE role = $1) l
         JOIN "${table}" t ON t.id = l.record LIMIT 1`,
        [role],
      )
    ).length > 0,

  spans: async (reader: Reader, role: string) =>
    (await reader.cells('SELECT hash, created_at, expires_at FROM nf_links WHERE role = $1', [
      role,
    ])) as [hash: string, createdAt: string, expiresAt: string | null][],

  expireAt: (transaction: Connection, hash: string, time: string) =>
    transaction.run('UPDATE nf_links SET expires_at = $2 WHERE hash = $1', [hash, time]),

  removeRecord: removeBy('nf_links', 'record'),

  removeExpired: (transaction: Connection, now: string) =>
    transaction.run('DELETE FROM nf_links WHERE expires_at <= $1', [now]),
};

export const unsentLinksTable = {
  ...byRole('nf_unsent_links'),

  /** A carrier may be told of one placeholder twice, as when a text is written for two readers. */
  insertIfNew: (transaction: Connection, row: UnsentLinkRow) =>
    transaction.run(
      `INSERT INTO nf_unsent_links (carrier, placeholder, stamp, role, record, created_at)
       VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (carrier, placeholder) DO NOTHING`,
      [row.carrier, row.placeholder, row.stamp, row.role, row.record, row.created_at],
    ),

  /** When the newest link to a record was made for this role, unless it has ended. */
  latest: async (reader: Reader, record: string, role: string) =>
    (
      await reader.cells(
        'SELECT max(created_at) FROM nf_unsent_links WHERE record = $1 AND role = $2',
        [record, role],
      )
    )[0]?.[0] as string | null,

  ofCarrier: (reader: Reader, carrier: string) =>
    reader.rows<UnsentLinkRow>('SELECT * FROM nf_unsent_links WHERE carrier = $1', [carrier]),

  /** Those of deliveries that have not left yet. */
  countPending: (reader: Reader, record: string) =>
    countOf(
      reader.cells(
        `SELECT count(*) FROM nf_unsent_links l JOIN nf_outbox o ON o.id = l.carrier
         WHERE l.record = $1 AND o.status IN ('pending', 'failed')`,
        [record],
      ),
    ),

  removeRecord: (transaction: Connection, record: string, exceptStamp = '') =>
    transaction.run('DELETE FROM nf_unsent_links WHERE record = $1 AND stamp <> $2', [
      record,
      exceptStamp,
    ]),

  /** Those of a delivery stay as long as it does, since it may be sent again. */
  removeBefore: (transaction: Connection, before: string) =>
    transaction.run(
      `DELETE FROM nf_unsent_links WHERE created_at < $1
       AND NOT EXISTS (SELECT 1 FROM nf_outbox WHERE id = nf_unsent_links.carrier)`,
      [before],
    ),
};
