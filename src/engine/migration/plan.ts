import type { Change } from '../../core/api/dev.ts';
import type { Entity } from '../../core/model/entity.ts';
import { DatabaseFault } from '../../store/database.ts';
import type { Tally } from '../../store/migration/tally.ts';

export type { Change };

export class Plan {
  readonly changes: Change[] = [];

  add(
    effect: Change['effect'],
    path: string[],
    message: string,
    tally?: Pick<Tally, 'count' | 'records'>,
    help?: string,
  ): void {
    const { count = 0, records = [] } = tally ?? {};
    const subject = path.join('.');
    this.changes.push({ effect, subject, message, ...(help && { help }), count, records });
  }

  has(effect: Change['effect']): boolean {
    return this.changes.some((change) => change.effect === effect);
  }
}

const HEADINGS = {
  safe: 'Changes that keep every value',
  notice: 'Worth knowing',
  loss: 'Changes that lose data',
  blocked: 'To mend first',
};

export function describeChanges(changes: Change[]): string {
  const sections = Object.entries(HEADINGS).flatMap(([effect, heading]) => {
    const lines = changes
      .filter((change) => change.effect === effect)
      .flatMap(({ subject, message, help, records }) => [
        `  - ${subject}: ${message}`,
        ...(effect !== 'safe' && records.length > 0 ? [`    Such as ${records.join(', ')}`] : []),
        ...(help ? [`    ${help}`] : []),
      ]);
    return lines.length > 0 ? [[`${heading}:`, ...lines].join('\n')] : [];
  });
  return sections.join('\n\n');
}

export class MigrationRefused extends DatabaseFault {
  constructor(readonly changes: Change[]) {
    const wayOut = changes.some(({ effect }) => effect === 'blocked')
      ? 'Mend those records under the specification that is active, or change the new one.'
      : 'Change the specification, or accept the loss with `ninefold migrate SPEC --allow-loss`, which takes a backup first.';
    super(`${describeChanges(changes)}\n\nThe database was not changed. ${wayOut}`);
  }
}

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`;

export const verb = ({ count }: { count: number }, one: string, many: string) =>
  count === 1 ? one : many;

/** "37 claims", or for the table of some lines "37 rows". */
export function holders(
  { label, plural }: Pick<Entity, 'label' | 'plural'>,
  { count }: { count: number },
  owner: string[] = [],
): string {
  if (owner.length > 1) return counted(count, 'row');
  return counted(count, label.toLowerCase(), plural.toLowerCase());
}
