import type { FormatChange } from './format.ts';

const UNSENT = "status IN ('pending', 'failed')";
const TELLS_OF_DELETION = `EXISTS (SELECT 1 FROM nf_history h
  WHERE h.record = nf_notifications.record AND h.action = 'delete' AND h.at = nf_notifications.at)`;

/** Mail knows whom it is for and what it shows, so that both can be checked again when it is sent. */
export const MAIL_RECIPIENTS = {
  columns: {
    nf_outbox: { person: 'text?' },
    nf_notifications: { sources: 'text?' },
  },
  backfill: [
    `UPDATE nf_outbox SET person = (SELECT min(person) FROM nf_notifications WHERE delivery = nf_outbox.id)
     WHERE kind = 'email' AND call = 'email'`,
    `UPDATE nf_outbox SET person = (SELECT min(id) FROM "User"
       WHERE nf_outbox.payload = '{"purpose":"invitation","address":"' || email || '"}')
     WHERE call = 'account-mail' AND ${UNSENT}`,
    // Which fields an earlier text shows is not known, so its reader must still read its record.
    // One that tells of a deletion has no record left to read.
    `UPDATE nf_notifications
     SET sources = '[{"entity":"' || entity || '","id":' || CASE WHEN ${TELLS_OF_DELETION}
       THEN 'null' ELSE '"' || record || '"' END || ',"fields":[]}]'
     WHERE person IS NOT NULL AND delivery IN (SELECT id FROM nf_outbox WHERE ${UNSENT})`,
  ],
} satisfies FormatChange;
