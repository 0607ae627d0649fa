import { describe, expect, test } from 'vitest';
import { DATABASES } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { Live } from './support.js';

// A specification and its records are kept here as plain objects, and changed at random without
// loss. Records are maps by field object, so renames do not touch them.

const KINDS = {
  integer: {
    value: (random) => random.below(2000) - 1000,
    becomes: { decimal: (n) => `${n}.00`, text: String },
  },
  decimal: {
    value: (random) => `${random.below(999)}.25`,
    becomes: { money: (text) => `${text}0`, text: String },
  },
  money: {
    keys: { currency: 'EUR', scale: 3 },
    value: () => '900719925474099.301',
    becomes: { text: String },
  },
  text: { value: (random) => `word${random.below(99)}`, becomes: { longtext: String } },
  longtext: { value: () => 'Zürich\n00123', becomes: { text: String } },
  date: {
    value: () => '2024-02-29',
    becomes: { datetime: (day) => `${day}T00:00:00.000Z`, text: String },
  },
  datetime: { value: () => '2026-01-31T09:00:00.123Z', becomes: { text: String } },
  duration: { value: () => '1d30m', becomes: { text: String } },
  boolean: { empty: false, value: (random) => random.chance(0.5) },
  choice: {
    value: (random, { options }) => random.pick(options),
    becomes: { choices: (one) => [one] },
  },
  choices: { empty: [], value: (random, { options }) => random.some(options) },
  ref: {
    value: (random, { to }) => random.pick(to.records)?.id ?? null,
    becomes: { refs: (id) => [id] },
  },
  refs: { empty: [], value: (random, { to }) => random.some(to.records).map(({ id }) => id) },
  lines: {
    empty: [],
    value: (random, { fields }) => random.times(random.below(3), () => valuesFor(random, fields)),
  },
};

const emptyOf = ({ type }) => KINDS[type].empty ?? null;
const valuesFor = (random, fields) =>
  new Map(
    fields
      .filter(() => random.chance(0.8))
      .map((field) => [field, KINDS[field.type].value(random, field)]),
  );

/** As the API takes them; with `wrap`, as it gives them. */
function written(fields, values, wrap = (id) => id) {
  const item = (field, value) => {
    if (Array.isArray(value)) return value.map((each) => item(field, each));
    if (value instanceof Map) return written(field.fields, value, wrap);
    return field.to && value ? wrap(value) : (value?.name ?? value);
  };
  return Object.fromEntries(
    fields.map((field) => [field.name, item(field, values.get(field) ?? emptyOf(field))]),
  );
}

class World {
  entities = [];
  names = 0;
  /** What is new or renamed since the last migration, and so cannot be renamed again. */
  fresh = new Set();

  constructor(random) {
    this.random = random;
  }

  named(prefix, rest) {
    const item = { name: prefix + ++this.names, ...rest };
    this.fresh.add(item);
    return item;
  }

  field(isCell) {
    const { random } = this;
    const type = random.pick(Object.keys(KINDS).filter((kind) => !isCell || kind !== 'lines'));
    return this.named('f', {
      type,
      options: type.startsWith('choice') ? random.times(2, () => this.named('o')) : undefined,
      to: type.startsWith('ref') ? random.pick(this.entities) : undefined,
      fields: type === 'lines' ? random.times(3, () => this.field(true)) : undefined,
    });
  }

  /** Each list of fields, with the maps that hold their values. */
  get tables() {
    return this.entities.flatMap(({ fields, records }) => {
      const rows = records.map(({ values }) => values);
      const lines = fields.filter((field) => field.fields);
      return [
        { fields, rows },
        ...lines.map((field) => ({
          fields: field.fields,
          isCell: true,
          rows: rows.flatMap((row) => row.get(field) ?? []),
        })),
      ];
    });
  }

  addEntity() {
    const entity = this.named('E', { records: [] });
    this.entities.push(entity);
    entity.fields = this.random.times(5, () => this.field());
  }

  rename(item) {
    if (!item || this.fresh.has(item)) return;
    Object.assign(item, { was: item.name, name: item.name[0] + ++this.names });
    this.fresh.add(item);
  }

  mutate() {
    const { random } = this;
    const entity = random.pick(this.entities);
    const { fields, rows, isCell } = random.pick(this.tables);
    const field = random.pick(fields);
    const retype = () => {
      const [type, convert] = random.pick(Object.entries(KINDS[field.type].becomes ?? {})) ?? [];
      if (
        !type ||
        this.fresh.has(`type of ${field.was}`) ||
        this.fresh.has(`type of ${field.name}`)
      )
        return;
      for (const row of rows) if (row.get(field) != null) row.set(field, convert(row.get(field)));
      this.fresh.add(`type of ${field.name}`);
      field.type = type;
    };
    const isIdle = (candidate) =>
      !this.tables.some((table) => table.fields.some(({ to }) => to === candidate));
    random.pick([
      () => fields.push(this.field(isCell)),
      () => this.rename(field),
      () => this.rename(field),
      () => this.rename(entity),
      () => this.rename(random.pick(random.pick(fields.filter((it) => it.options))?.options ?? [])),
      () => this.rename(entity.state),
      retype,
      retype,
      retype,
      () => {
        const unused = fields.findIndex((it) => rows.every((row) => !row.has(it)));
        if (unused >= 0 && fields.length > 1) fields.splice(unused, 1);
      },
      () => this.entities.length < 4 && this.addEntity(),
      () => {
        if (entity.records.length === 0 && isIdle(entity))
          this.entities.splice(this.entities.indexOf(entity), 1);
      },
      () => Object.assign(entity, { state: entity.state ?? this.named('s') }),
      () => Object.assign(entity, { number: random.pick(['{000}', 'N{year}-{0}']) }),
    ])();
  }

  get source() {
    const byName = (items, describe) =>
      Object.fromEntries(items.map((item) => [item.name, describe(item)]));
    const former = ({ was }) => ({ was: was && [was] });
    const field = ({ type, was, to, options, fields }) => ({
      type,
      was,
      to: to?.name,
      options: options && byName(options, former),
      fields: fields && byName(fields, field),
      ...KINDS[type].keys,
    });
    const entities = byName(this.entities, ({ was, number, fields }) => ({
      was,
      number,
      fields: byName(fields, field),
    }));
    const lifecycles = byName(
      this.entities.filter(({ state }) => state),
      ({ state }) => ({ initial: state.name, states: byName([state], former) }),
    );
    return JSON.stringify({ entities, lifecycles }, null, 1);
  }
}

async function expectIntact({ system }, { name, fields, records, state, number }) {
  const { items } = await system.list(name, { sort: 'id' });
  const expected = records.map(({ id, values }) => ({
    id,
    version: 1,
    ...written(fields, values, (target) => ({ id: target })),
    ...(state && { state: state.name }),
    ...(number && { number: expect.any(String) }),
  }));
  expect(items).toMatchObject(expected);
  for (const [index, { id, values }] of records.entries()) {
    const [{ changes }] = (await system.history(name, id)).items;
    for (const field of fields) {
      const value = expected[index][field.name];
      if (field.fields || JSON.stringify(value) === JSON.stringify(emptyOf(field))) continue;
      expect({ [field.name]: changes[field.name]?.to }).toMatchObject({ [field.name]: value });
      if (field.type !== 'text') continue;
      const found = await system.list(name, { q: values.get(field) });
      expect(found.items.map((item) => item.id)).toContain(id);
    }
  }
}

const SEEDS = Array.from({ length: Number(process.env.SEQUENCES ?? 3) }, (_, seed) => seed + 1);

describe.each(DATABASES)('on $name', (kind) => {
  test.skipIf(kind.skip).each(SEEDS)(
    'lossless changes leave the data intact and the schema as a fresh one (sequence %i)',
    async (seed) => {
      const random = randomness(seed * 104_729 + DATABASES.indexOf(kind));
      const world = new World(random);
      random.times(2, () => world.addEntity());
      const live = await Live.start(kind, world.source);
      for (let round = 0; round < 6; round++) {
        for (const entity of [
          world.entities[0],
          ...random.times(3, () => random.pick(world.entities)),
        ]) {
          const values = valuesFor(random, entity.fields);
          const { id } = await live.system.create(entity.name, written(entity.fields, values));
          entity.records.push({ id, values });
        }
        world.fresh.clear();
        random.times(1 + random.below(12), () => world.mutate());
        await live.change(world.source);
        for (const entity of world.entities) await expectIntact(live, entity);
      }
    },
  );
});
