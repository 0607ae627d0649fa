// What people, broken programs and other systems put where a value belongs.

/** JSON text, to be sent as it stands. */
export class Raw {
  constructor(text) {
    this.text = text;
  }
}

export function toJson(value) {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(toJson)}]`;
  if (value === null || typeof value !== 'object') return JSON.stringify(value) ?? 'null';
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`)}}`;
}

export const TEXTS = [
  ...`0 -1 1.5 1e999 1e-999 NaN 99999999999999999999 9007199254740993 true null [] {} __proto__
    constructor toString valueOf length id state version User admin .. % %00 %ff \\ ' " '; -- * $1 ? :*
    {{x}} =1+1 <b> 0000-00-00 0000-01-01 0001-01-01 9999-12-31 2026-02-30 2026-06-18 +275760-09-13
    2026-06-17T25:00:00Z 9999-12-31T23:59:59-23:59 0001-01-01T00:00:00+14:00 3d -3d 99999999999999d
    a@b a@example.com @ é 😀 ß İ ﷺ 00000000-0000-0000-0000-000000000000 @[x](user:1)`.split(/\s+/),
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\r\n',
    '\ud800',
    '\u202e',
    '\ufeff',
    '\u0301',
    'a b c d e f g h i j k l m',
  ],
  ...[300, 5000].map((length) => 'x'.repeat(length)),
];

const NUMBERS =
  '0 -0 -1 1 7 0.5 0.001 1e18 1e400 1e-400 1e9999 2147483648 9007199254740993 -9999999999999999.99 9999999999999999.99'.split(
    ' ',
  );

export function junk(random, depth = 0) {
  const inner = () => junk(random, depth + 1);
  const makers = [
    () => random.pick(TEXTS),
    () => random.pick(TEXTS),
    () => new Raw(random.pick(NUMBERS)),
    () => random.pick([null, true, false, [], {}]),
    () => random.times(1 + random.below(3), inner),
    () => ({ id: inner() }),
    () => Object.fromEntries(random.times(2, () => [random.pick(TEXTS), inner()])),
    () =>
      new Raw(
        '['
          .repeat(random.pick([30, 40, 9000]))
          .replace(/.+/, (open) => open + ']'.repeat(open.length)),
      ),
  ];
  return random.pick(depth > 1 ? makers.slice(0, 4) : makers)();
}

/** A copy with one part, at any depth, replaced, dropped or added. */
export function damaged(random, value) {
  const isHolder = value !== null && typeof value === 'object' && !(value instanceof Raw);
  const keys = isHolder ? Object.keys(value) : [];
  if (keys.length === 0 || random.chance(0.05)) return junk(random);
  const key = random.pick(keys);
  if (Array.isArray(value))
    return random.chance(0.2)
      ? [...value, value[key]]
      : value.with(Number(key), damaged(random, value[key]));
  const { [key]: part, ...rest } = value;
  if (random.chance(0.8)) return { ...value, [key]: damaged(random, part) };
  return random.chance(0.5) ? rest : { ...value, [random.pick(TEXTS)]: junk(random) };
}

export function damagedBytes(random, bytes) {
  const at = random.below(bytes.length);
  const inserted = Buffer.from([random.pick([0, 10, 34, 44, 92, 0xff, random.below(256)])]);
  const tail = random.chance(0.3) ? [] : [inserted, bytes.subarray(at + random.below(2))];
  return Buffer.concat([bytes.subarray(0, at), ...tail]);
}

const LITERALS = {
  number: ['0', '-1', '0.000000000000000001', '999999999999999999', '1e18', '2147483648'],
  date: ['today', "date('9999-12-31')", "date('0001-01-01')"],
  time: ['now', "now + duration('9999999d')"],
  text: ["''", "'%'", "'\\u0000'", "'\\ud800'", "'('", "'é'"],
};
const KINDS = {
  integer: 'number',
  decimal: 'number',
  money: 'number',
  date: 'date',
  datetime: 'time',
};
/** By their type; each capital word stands for an expression of that type. */
const FORMS = {
  number: `NUMBER * NUMBER; NUMBER / NUMBER; NUMBER % NUMBER; -NUMBER; round(NUMBER, NUMBER); size(TEXT);
    year(DATE); daysBetween(DATE, DATE); businessDaysBetween(DATE, DATE); dates(DATE, DATE).size();
    [NUMBER, NUMBER].sum(); ANY.size(); coalesce(NUMBER, NUMBER)`,
  date: 'addDays(DATE, NUMBER); addMonths(DATE, NUMBER); addBusinessDays(DATE, NUMBER); date(TIME); date(NUMBER, NUMBER, NUMBER)',
  time: 'addDays(TIME, NUMBER); TIME + (TIME - TIME); addBusinessTime(TIME, TIME - TIME)',
  text: 'TEXT + TEXT; upper(TEXT); string(ANY); link(record); [TEXT].join(TEXT)',
  test: `NUMBER > NUMBER; DATE < DATE; TIME >= TIME; TEXT == TEXT; TEXT.contains(TEXT); TEXT.matches(TEXT);
    ANY == ANY; ANY == null; ANY in ANY; ANY.exists(x, x == ANY); can(TEXT); same(ANY, ANY)`,
};

/** Mostly well typed, so that its extremes reach the database. */
export function expression(random, entity, kind = 'test', depth = 0) {
  if (kind === 'test' || (FORMS[kind] && depth < 3 && random.chance(0.45))) {
    const form = random.pick(FORMS[kind].split(/;\s*/));
    return `(${form.replace(/\b[A-Z]{3,}\b/g, (inner) => expression(random, entity, inner.toLowerCase(), depth + 1))})`;
  }
  const kindOf = ({ type }) => KINDS[type] ?? (/text|choice$/.test(type) ? 'text' : 'other');
  const fields = entity.fields.filter((field) => kind === 'any' || kindOf(field) === kind);
  const paths = fields.map(({ name }) => `record.${name}`);
  if (paths.length > 0 && random.chance(0.6)) return random.pick(paths);
  return random.pick(
    LITERALS[kind] ?? ['user', 'user.roles', 'record', 'null', '[]', 'record.createdBy.name'],
  );
}
