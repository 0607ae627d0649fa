export const SPECIFICATION = `
purpose: { timezone: Europe/Dublin, workdays: [1, 2, 3, 4, 7], hours: "00:30-17:00", holidays: [2026-03-17, 2026-03-30, 2026-12-26] }
entities:
  Thing:
    fields:
      whole: integer
      price: { type: money, currency: EUR }
      rate: { type: decimal, scale: 6 }
      name: text
      flag: boolean
      day: date
      moment: datetime
      clock: time
      span: duration
      kind: { type: choice, options: [red, green, blue] }
      tags: { type: choices, options: [red, green, blue] }
      parent: { type: ref, to: Thing }
      friends: { type: refs, to: Thing }
      children: { type: related, from: Thing.parent }
      fans: { type: related, from: Thing.friends }
      inherited: { type: decimal, scale: 3, compute: record.parent.rate * 3 }
      rows:
        type: lines
        fields:
          amount: { type: decimal, scale: 3 }
          note: text
          about: { type: ref, to: Thing }
          marks: { type: choices, options: [red, green, blue] }
`;

const TEXTS = [
  'a',
  'A',
  'ab',
  'b',
  ' a\u00a0',
  'Straße',
  'ÉCOLE',
  'école',
  'İx',
  'ΟΔΟΣ',
  '😀',
  '\uff5e',
  "it's",
  '100%_',
  '١٢',
  '12',
  'a\nb',
  'a\\b',
  'e',
  '\u0301',
  'a,b,,a',
  'हिन्दी: 中文 ❤️ ½',
];
const DAYS = [
  '2026-03-29',
  '2026-03-28',
  '2026-01-31',
  '2024-02-29',
  '2026-10-25',
  '2026-03-17',
  '1969-12-31',
  '2026-12-25',
];
const MOMENTS = [
  '2026-03-29T00:45:00.000Z',
  '2026-03-28T01:30:00.001Z',
  '2026-10-25T00:30:00.000Z',
  '2026-10-24T00:30:00.000Z',
  '2026-06-30T23:30:00.999Z',
  '2026-01-31T16:59:59.999Z',
  '2026-03-16T18:00:00.000Z',
];
const SPANS = ['0s', '1ms', '90m', '1d', '-3d', '36h', '-1h30m', '9d1s'];
const COLORS = ['red', 'green', 'blue'];
const PATTERNS = [
  '^a',
  'b$',
  '\\d+',
  '^\\w+$',
  '^.$',
  'a.b',
  '(?i)école',
  '[^a-z]',
  '\\bs\\b',
  '^(a|b){1,2}$',
  '\\s',
  '[\\W\\d]_',
  '\\D\\S',
  '\\\\',
];

export function thing(random, ids) {
  const { orNull, some, pick } = random;
  const reference = () => (ids.length > 0 ? orNull(ids) : null);
  return {
    whole: orNull([0, 1, -1, 2, 7, 12, -30, 9007199254740991]),
    price: orNull([
      '0',
      '0.10',
      '784.50',
      '-784.50',
      '2',
      '9007199254740993.01',
      '-9999999999999999.99',
    ]),
    rate: orNull(['0', '0.15', '0.000001', '-2.5', '2', '999999999999.999999']),
    name: orNull(TEXTS),
    flag: pick([true, false]),
    day: orNull([...DAYS, '9999-12-31', '0001-01-01']),
    moment: orNull(MOMENTS),
    clock: orNull(['00:00', '01:30', '09:05', '23:59']),
    span: orNull(SPANS),
    kind: orNull(COLORS),
    tags: some(COLORS),
    parent: reference(),
    friends: some(ids).slice(0, 3).reverse(),
    rows: random.times(random.below(4), () => ({
      amount: orNull(['0.005', '2', '-1.5', '999999999999999.999']),
      note: orNull(TEXTS),
      about: reference(),
      marks: some(COLORS),
    })),
  };
}

const quoted = (texts) => texts.map((text) => JSON.stringify(text));
const ORDERED = ['number', 'text', 'date', 'time', 'clock', 'duration'];
const SCALARS = [...ORDERED, 'boolean', 'thing'];
const words = (text) => text.split(' ');

/** `<type>` is a hole to fill, `<type[]>` a list, and `$` the variable that the hole after it binds. */
const LEAVES = {
  number: [
    ...words('0 1 2 3 -1 0.15 0.005 2.000 1e3 123456789012345678901'),
    ...words('<thing>.whole <thing>.price <thing>.rate <thing>.inherited').flatMap((it) => [
      it,
      it,
      it,
    ]),
    '<row>.amount',
  ],
  text: [
    ...quoted(['', 'a', 'É', '😀', 'b']),
    ...words('<thing>.name <thing>.name <thing>.name <thing>.name <row>.note string(<thing>.kind)'),
  ],
  boolean: [
    'true',
    'false',
    '<thing>.flag',
    '<thing>.flag',
    "(<thing>.kind == 'red')",
    "(<thing>.kind in ['red', 'blue'])",
    "('red' in <thing>.tags)",
    "('blue' in <row>.marks)",
  ],
  date: [
    'today',
    ...DAYS.slice(0, 2).map((day) => `date('${day}')`),
    '<thing>.day',
    '<thing>.day',
    '<thing>.day',
  ],
  time: ['now', '<thing>.moment', '<thing>.moment', '<thing>.moment'],
  clock: ['<thing>.clock', '<thing>.clock', "coalesce(<thing>.clock, '01:30')"],
  duration: ["duration('1d')", "duration('-90m')", '<thing>.span', '<thing>.span'],
  thing: ['record', 'record', 'record', 'record.parent'],
  row: ['record.rows.first()'],
  'thing[]': ['Thing', 'record.friends', 'record.children', 'record.fans'],
  'row[]': ['record.rows'],
};

const BRANCHES = {
  number: [
    ...words('+ - * / %').map((operator) => `(<number> ${operator} <number>)`),
    ...[
      '(-<number>)',
      'round(<number>, 2)',
      'round(<number>, 0)',
      'abs(<number>)',
      'floor(<number>)',
      'ceil(<number>)',
      '<text>.size()',
      '<thing[]>.size()',
      '<text[]>.size()',
      '<number[]>.sum()',
    ],
    ...[
      'year(<date>)',
      'month(<time>)',
      'weekday(<date>)',
      'daysBetween(<date>, <date>)',
      'businessDaysBetween(<date>, <time>)',
      '(<duration> / <duration>)',
    ],
  ],
  text: [
    ...[
      '(<text> + <text>)',
      '<text>.lower()',
      '<text>.upper()',
      '<text>.trim()',
      'replace(<text>, <text>, <text>)',
      'substring(<text>, <number>, <number>)',
      'substring(<text>, <number>)',
      'pad(<text>, <number> % 9, <text>)',
      "pad(<number>, 6, '0')",
      'slug(<text>)',
      'string(<clock>)',
      "<text[]>.join(', ')",
      '<text[]>.join()',
    ],
    ...[
      'string(<number>)',
      'string(<date>)',
      'string(<time>)',
      'string(<duration>)',
      'string(<boolean>)',
      'link(<thing>)',
      '<thing>.id',
    ],
  ],
  boolean: [
    ...['!(<boolean>)', '(<boolean> && <boolean>)', '(<boolean> || <boolean>)'].flatMap((it) => [
      it,
      it,
      it,
      it,
      it,
      it,
    ]),
    ...ORDERED.flatMap((type) =>
      words('< <= > >=').map((operator) => `(<${type}> ${operator} <${type}>)`),
    ),
    ...[...SCALARS, 'row'].flatMap((type) => [
      `(<${type}> == <${type}>)`,
      `(<${type}> != <${type}>)`,
      `(<${type}> == null)`,
      `same(<${type}>, <${type}>)`,
      `(<${type}> in <${type}[]>)`,
    ]),
    ...[...SCALARS, 'row'].flatMap((type) => [
      `<${type}[]>.exists($${type}, <boolean>)`,
      `<${type}[]>.all($${type}, <boolean>)`,
    ]),
    ...words('contains startsWith endsWith').map((name) => `<text>.${name}(<text>)`),
    ...quoted(PATTERNS).map((pattern) => `<text>.matches(${pattern})`),
  ],
  date: [
    'date(<time>)',
    'date(2026, <number>, <number>)',
    'addDays(<date>, <number>)',
    'addMonths(<date>, <number>)',
    'addBusinessDays(<date>, <number>)',
    "(<date> - duration('2d'))",
  ],
  time: [
    ...[
      '(<time> + <duration>)',
      '(<time> - <duration>)',
      'datetime(<date>, <clock>)',
      'addDays(<time>, 1)',
      'addMonths(<time>, -1)',
      'addBusinessDays(<time>, 2)',
    ],
    ...[
      'addBusinessTime(<time>, record.span)',
      "addBusinessTime(<time>, duration('20h'))",
      "(date(<time>) + duration('1h'))",
    ],
  ],
  duration: [
    ...[
      '(<time> - <time>)',
      '(date(<time>) - date(<time>))',
      '(<duration> + <duration>)',
      '(<duration> - <duration>)',
      '(<duration> * 0.333)',
      '(<duration> / 7)',
      'abs(<duration>)',
    ],
    ...['businessTimeBetween(<thing>.moment, <thing>.moment)', '<duration[]>.sum()'],
  ],
  thing: ['<thing>.parent', '<row>.about'],
  row: [],
  'thing[]': [
    '<thing>.friends',
    '<thing>.children',
    ...words('parent parent friends children fans').map((name) => `<thing>.closure(g, g.${name})`),
  ],
  'row[]': ['<thing>.rows'],
  'text[]': [
    '<thing>.tags.map($color, string(<color>))',
    'split(<text>, <text>)',
    "split(<text>, ',')",
  ],
  'time[]': [
    "steps(record.moment, record.moment + duration('4h'), <thing>.span * 0 + duration('90m'))",
  ],
  'date[]': ['dates(date(<thing>.moment), addDays(date(<thing>.moment), 3))'],
};

function shapesOf(type) {
  const item = type.replace('[]', '');
  if (item === type) {
    const extremes = ORDERED.includes(type) ? [`<${type}[]>.min()`, `<${type}[]>.max()`] : [];
    return [
      `(<boolean> ? <${type}> : <${type}>)`,
      `coalesce(<${type}>, <${type}>)`,
      `<${type}[]>.first()`,
      `<${type}[]>.find($${type}, <boolean>)`,
      ...extremes,
    ];
  }
  const merged =
    item === 'row'
      ? []
      : [
          `(<${type}> + <${type}>)`,
          `(<boolean> ? <${type}> : <${type}>)`,
          `<${type}>.distinct()`,
          `(<${type}> + <${type}>).distinct()`,
        ];
  const sorted = ORDERED.map((key) => `<${type}>.sortBy($${item}, <${key}>)`);
  return [
    `<${type}>.filter($${item}, <boolean>)`,
    `<${type}>.filter($${item}, <boolean>)`,
    `[<${item}>, <${item}>]`,
    `<thing[]>.map($thing, <${type}>).flatten()`,
    `<row[]>.map($row, <${type}>).flatten()`,
    ...sorted,
    ...merged,
  ];
}

export const TYPES = [
  ...SCALARS,
  'boolean',
  'boolean',
  'boolean',
  'number',
  'row',
  'thing[]',
  'number[]',
  'text[]',
  'time[]',
  'row[]',
];

export function expression(random, type, depth, variables = []) {
  const own = variables.filter((variable) => variable.type === type);
  if (own.length > 0 && (type === 'color' || random.chance(depth <= 0 ? 0.8 : 0.3)))
    return random.pick(own).name;
  const item = type.replace('[]', '');
  const leaves = LEAVES[type] ?? [
    `<thing[]>.map($thing, <${item}>)`,
    `<row[]>.map($row, <${item}>)`,
  ];
  const branches =
    BRANCHES[type]?.length > 0 && random.chance(item === type ? 0.75 : 0.3)
      ? BRANCHES[type]
      : shapesOf(type);
  const scope = [...variables];
  return random
    .pick(depth <= 0 || random.chance(0.15) ? leaves : branches)
    .replace(/<([a-z]+(?:\[\])?)>|\$([a-z]+)/g, (_, hole, bound) => {
      if (hole) return expression(random, hole, depth - 1, scope);
      scope.push({ type: bound, name: `v${scope.length}` });
      return scope.at(-1).name;
    });
}
