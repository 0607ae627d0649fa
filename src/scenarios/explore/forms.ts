import { isWritable } from '../../core/access/editable.ts';
import type { Fault } from '../../core/errors.ts';
import { holdsFiles, isFlag } from '../../core/fields/traits.ts';
import type { Field } from '../../core/model/entity.ts';
import { itemField, literal } from '../read/values.ts';
import type { Entry, Given } from '../scenario.ts';
import { sampleFile } from './sample-files.ts';
import { countOf, scalarFor, type ValueSource } from './scalars.ts';

/** Fills in forms as somebody would who is trying things out. */
export class FormFiller {
  constructor(
    readonly valueSource: ValueSource,
    /** The names of the records that a field may hold. A name that is listed twice is twice as likely. */
    private readonly namesFor: (field: Field) => string[],
  ) {}

  /** Gives what is required, often what conditions depend on, and seldom the rest. */
  form(fields: readonly Field[]): Entry[] {
    const { random, hints } = this.valueSource;
    const likelihood = (field: Field) => {
      if ((field.required || (field.fields && field.min)) && !field.default) return 1;
      if (!hints.relevant.has(field.name) && !field.fields) return 0.1;
      return field.default || isFlag(field) ? 0.4 : 0.8;
    };
    return this.entries(fields.filter((it) => isWritable(it) && random.chance(likelihood(it))));
  }

  /** One field or a few, of which an optional one is sometimes emptied. */
  change(fields: readonly Field[]): Entry[] {
    const { random, hints } = this.valueSource;
    const first = random.weighted(fields, ({ name }) => (hints.relevant.has(name) ? 10 : 1));
    if (!first) return [];
    if (!first.required && random.chance(0.1)) return [{ name: first.name, value: literal(null) }];
    return this.entries(fields.filter((field) => field === first || random.chance(0.15)));
  }

  /** Tries again where a refusal names fields. Gives nothing if it names none that can be mended. */
  refill(fields: readonly Field[], entries: Entry[], faults: Fault[]): Entry[] | undefined {
    const faultAt = ({ name }: { name: string }) =>
      faults.find(({ field }) => field?.split('[')[0] === name);
    const faulty = fields.filter((field) => isWritable(field) && faultAt(field));
    if (faulty.length === 0) return undefined;
    const isWanted = (field: Field) =>
      field.fields || !['READ_ONLY', 'FORBIDDEN'].includes(faultAt(field)?.code ?? '');
    return [
      ...entries.filter((entry) => !faultAt(entry)),
      ...this.entries(faulty.filter(isWanted)),
    ];
  }

  private entries(fields: readonly Field[]): Entry[] {
    return fields.flatMap((field) => {
      const value = this.value(field);
      return value ? { name: field.name, value } : [];
    });
  }

  value(field: Field): Given | undefined {
    const { valueSource } = this;
    const item = itemField(field);
    if (!item) return this.single(field);
    const least = countOf(valueSource, field.min) ?? 0;
    const wanted = Math.max(least, valueSource.random.pick([1, 1, 1, 2, 2, 3]) ?? 1);
    const length = Math.min(wanted, countOf(valueSource, field.max) ?? wanted);
    if (field.to) return { kind: 'list', items: this.references(field, length) };
    return { kind: 'list', items: Array.from({ length }).flatMap(() => this.single(item) ?? []) };
  }

  private references(field: Field, count: number): Given[] {
    const names = this.namesFor(field);
    const picked: string[] = [];
    while (picked.length < count) {
      const name = this.valueSource.random.pick(names.filter((it) => !picked.includes(it)));
      if (name === undefined) break;
      picked.push(name);
    }
    return picked.map((name) => ({ kind: 'name', name }));
  }

  private single(field: Field): Given | undefined {
    if (field.fields) return { kind: 'map', entries: this.form(field.fields) };
    if (holdsFiles(field)) return sampleFile(field);
    if (field.to) return this.references(field, 1)[0];
    const value = scalarFor(this.valueSource, field);
    // In a scenario, such text would be an expression.
    return typeof value === 'string' && value.startsWith('=') ? undefined : literal(value);
  }
}
