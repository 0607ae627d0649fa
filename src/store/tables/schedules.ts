import type { Connection, Reader } from '../database.ts';
import { removeBy } from './table.ts';

/** When a call with a schedule is next due. */
export interface ScheduleRow {
  call: string;
  /** The schedule and the zone from which `due_at` was worked out. */
  cron: string;
  due_at: string;
}

export const schedulesTable = {
  all: (reader: Reader) => reader.rows<ScheduleRow>('SELECT * FROM nf_schedules'),

  put: (transaction: Connection, { call, cron, due_at }: ScheduleRow) =>
    transaction.run(
      `INSERT INTO nf_schedules (call, cron, due_at) VALUES ($1, $2, $3)
       ON CONFLICT (call) DO UPDATE SET cron = $2, due_at = $3`,
      [call, cron, due_at],
    ),

  remove: removeBy('nf_schedules', 'call'),
};
