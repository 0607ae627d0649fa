import type { Dialect } from '../dialect.ts';

/** The product's own tables. Their times are RFC 3339 text in both databases. */
export function createOwnTables(dialect: Dialect): string[] {
  const { text: optionalText, integer: optionalInteger, bytes } = dialect.types;
  const [text, integer] = [`${optionalText} NOT NULL`, `${optionalInteger} NOT NULL`];
  const key = `${text} PRIMARY KEY`;
  const tables = {
    nf_meta: `name ${key}, value ${text}`,
    nf_series: `entity ${text}, year ${integer}, last ${integer}, PRIMARY KEY (entity, year)`,
    nf_history: `record ${text}, version ${integer}, entity ${text}, at ${text}, person ${optionalText},
      action ${text}, changes ${text}, PRIMARY KEY (record, version)`,
    nf_comments: `id ${key}, entity ${text}, record ${text}, at ${text}, person ${optionalText}, text ${text}`,
    nf_idempotency: `caller ${text}, key ${text}, request ${text}, result ${text}, at ${text},
      PRIMARY KEY (caller, key)`,
    nf_files: `id ${key}, name ${text}, type ${text}, extensions ${text}, size ${integer}, person ${optionalText}, at ${text}`,
    nf_file_chunks: `file ${text}, position ${integer}, bytes ${bytes} NOT NULL, PRIMARY KEY (file, position)`,
    nf_file_uses: `file ${text}, record ${text}, field ${text}, entity ${text}, removed_at ${optionalText},
      PRIMARY KEY (file, record, field)`,
    nf_timers: `id ${key}, entity ${text}, record ${text}, transition ${text}, kind ${text}, depth ${integer},
      scheduled_at ${optionalText}, due_at ${optionalText}, fired ${text}, attempts ${integer}, reason ${optionalText}`,
    nf_outbox: `id ${key}, call ${text}, kind ${text}, entity ${optionalText}, record ${optionalText},
      event ${optionalText}, stay ${optionalInteger}, recipient ${optionalText}, payload ${text}, status ${text},
      attempts ${integer}, created_at ${text}, due_at ${optionalText}, lease ${optionalText},
      reason ${optionalText}, reply ${optionalText}`,
    nf_notifications: `id ${key}, person ${optionalText}, at ${text}, subject ${text}, text ${text}, entity ${text},
      record ${text}, read_at ${optionalText}, delivery ${optionalText}`,
    nf_views: `id ${key}, person ${text}, name ${text}, url ${text}`,
    nf_passwords: `person ${key}, hash ${text}`,
    nf_credentials: `hash ${key}, kind ${text}, person ${optionalText}, created_at ${text}, expires_at ${optionalText}`,
  };
  const indexes = {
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
  };
  return [
    ...Object.entries(tables).map(
      ([name, columns]) => `CREATE TABLE ${name} (${columns})${dialect.tableOptions}`,
    ),
    ...Object.entries(indexes).map(([name, definition]) => `CREATE INDEX ${name} ON ${definition}`),
    ...dialect.search.tables,
  ];
}
