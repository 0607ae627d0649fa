import type { Dialect } from '../dialect.ts';

// The product's own tables. Their times are RFC 3339 text in both databases. A column is text
// unless it names a type, and may be null only with `?`. The key comes before the bar.
const TABLES = {
  nf_meta: 'name | value',
  nf_series: 'entity year:integer | last:integer',
  nf_history: 'record version:integer | entity at person? action changes',
  nf_comments: 'id | entity record at person? text',
  nf_idempotency: 'caller key | request result at',
  nf_files: 'id | name type extensions size:integer person? at',
  nf_file_chunks: 'file position:integer | bytes:bytes',
  nf_file_uses: 'file record field | entity removed_at?',
  nf_timers:
    'id | entity record transition kind depth:integer scheduled_at? due_at? fired attempts:integer reason?',
  nf_outbox:
    'id | call kind entity? record? event? stay:integer? recipient? payload status attempts:integer created_at due_at? lease? reason? reply?',
  nf_notifications: 'id | person? at subject text entity record read_at? delivery?',
  nf_views: 'id | person name url',
  nf_passwords: 'person | hash',
  nf_credentials:
    'hash | kind person? created_at expires_at? name? address? method? factors:integer?',
  nf_second_factors: 'person | seed confirmed_at? last_step:integer failures:integer failed_at?',
  nf_identities: 'issuer subject | person',
  nf_policies: 'name | value',
  nf_audit: 'id | at event person? actor? detail',
};

const INDEXES = {
  nf_comments_record: 'nf_comments (record, id)',
  nf_idempotency_age: 'nf_idempotency (at)',
  nf_file_uses_record: 'nf_file_uses (record)',
  nf_timers_due: 'nf_timers (due_at, id) WHERE due_at IS NOT NULL',
  nf_timers_refused: 'nf_timers (id) WHERE reason IS NOT NULL',
  nf_timers_record: 'nf_timers (record)',
  nf_outbox_due: 'nf_outbox (call, due_at) WHERE due_at IS NOT NULL',
  nf_outbox_status: 'nf_outbox (status, id)',
  nf_outbox_record: 'nf_outbox (record) WHERE stay IS NOT NULL',
  nf_outbox_recipient: 'nf_outbox (recipient) WHERE recipient IS NOT NULL AND due_at IS NOT NULL',
  nf_notifications_person: 'nf_notifications (person, id)',
  nf_notifications_delivery: 'nf_notifications (delivery) WHERE delivery IS NOT NULL',
  nf_views_person: 'nf_views (person)',
  nf_credentials_person: 'nf_credentials (person)',
  nf_identities_person: 'nf_identities (person)',
  nf_audit_person: 'nf_audit (person, id)',
  nf_outbox_account: "nf_outbox (payload, created_at) WHERE call = 'account-mail'",
};

export interface OwnTable {
  name: string;
  columns: { name: string; type: keyof Dialect['types']; isOptional: boolean }[];
  primaryKey: string[];
}

function columnsIn(text: string): OwnTable['columns'] {
  return [...text.matchAll(/(\w+)(?::(\w+))?(\?)?/g)].map(([, name = '', type, mark]) => ({
    name,
    type: (type ?? 'text') as keyof Dialect['types'],
    isOptional: mark !== undefined,
  }));
}

/** All but the search index, which can be rebuilt from the records. */
export const OWN_TABLES: OwnTable[] = Object.entries(TABLES).map(([name, text]) => ({
  name,
  columns: columnsIn(text),
  primaryKey: columnsIn(text.slice(0, text.indexOf('|'))).map((column) => column.name),
}));

/** Creates those that are not among `present`, so that a later version can add tables and indexes. */
export function createOwnTables(dialect: Dialect, present: string[]): string[] {
  const tables = OWN_TABLES.filter(({ name }) => !present.includes(name)).map((table) => {
    const columns = table.columns.map(
      ({ name, type, isOptional }) =>
        `${name} ${dialect.types[type]}${isOptional ? '' : ' NOT NULL'}`,
    );
    return `CREATE TABLE ${table.name} (${columns.join(', ')}, PRIMARY KEY (${table.primaryKey.join(', ')}))${dialect.tableOptions}`;
  });
  const indexes = Object.entries(INDEXES)
    .filter(([name]) => !present.includes(name))
    .map(([name, definition]) => `CREATE INDEX ${name} ON ${definition}`);
  return [...tables, ...indexes, ...(present.includes('nf_search') ? [] : dialect.search.tables)];
}
