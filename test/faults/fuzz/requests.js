import { damaged, damagedBytes, expression, junk, Raw, TEXTS, toJson } from './values.js';

// A request starts as one that could work, and then has a part or two spoilt, so that it gets past
// the first check and meets the later ones.

const HEADERS = `if-match idempotency-key content-type content-encoding accept accept-encoding range
  authorization cookie origin host x-forwarded-for mcp-protocol-version mcp-method`.split(/\s+/);
const HEADER_VALUES = [
  '',
  '*',
  '"1"',
  '"1e99", W/"x"',
  'x'.repeat(300),
  'Bearer',
  'a=%',
  'ÿ',
  'text/plain',
  'gzip',
  'bytes=9-1',
  '[',
  '2026-07-28',
  'application/json; charset=utf-16',
];
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

const escaped = (text) => encodeURIComponent(String(text).toWellFormed());
const isWritable = ({ readonly, compute, type }) => !readonly && !compute && type !== 'related';

function valuesFor(random, fields, view = {}) {
  const valueFor = (field) => {
    const held = view[field.name];
    if (field.fields) return (held ?? [{}]).map((line) => valuesFor(random, field.fields, line));
    return held ?? { date: '2026-06-18', integer: new Raw('3'), money: '10' }[field.type] ?? 'word';
  };
  const given = fields.filter(
    (it) => isWritable(it) && (it.required || it.fields || (view[it.name] && random.chance(0.5))),
  );
  return Object.fromEntries(given.map((field) => [field.name, valueFor(field)]));
}

function queryFor(random, { entity, view, scene }, names) {
  const field = () => random.pick(entity.fields).name;
  const files = entity.fields.flatMap((it) => [
    it,
    ...(it.fields ?? []).map((cell) => ({ ...cell, name: `${it.name}.${cell.name}` })),
  ]);
  const cursor = () =>
    Buffer.from(toJson(random.times(random.below(4), () => junk(random, 2)))).toString('base64url');
  const makers = {
    where: () => expression(random, entity),
    sort: () => random.times(1 + random.below(2), () => random.pick(['', '-']) + field()).join(),
    after: () => random.pick([cursor(), view.id]),
    limit: () => random.pick([1, 5, '9'.repeat(400)]),
    measure: () => `${random.pick(['sum', 'avg', 'min', 'max'])}(${field()})`,
    per: () => random.pick(['day', 'week', 'month']),
    format: () => random.pick(['csv', 'json', 'xlsx']),
    status: () => random.pick(['pending', 'failed', 'refused']),
    columns: () => toJson({ [field()]: random.pick([field(), null]) }),
    encoding: () => random.pick(['utf-16', 'latin1', 'base64', 'utf-7']),
    name: () => random.pick(['a.csv', 'a.xlsx', 'a.pdf']),
    entity: () => entity.name,
    field: () => files.find(({ type }) => type.startsWith('file'))?.name ?? field(),
    path: () => random.pick(scene.model.screens).route,
    by: field,
    fields: field,
    q: () => random.pick(TEXTS),
  };
  const flag = () => random.pick(['true', 'false']);
  const chosen = names.filter(
    (name) =>
      ['entity', 'field', 'name'].includes(name) || random.chance(name === 'where' ? 0.7 : 0.25),
  );
  return Object.fromEntries(chosen.map((name) => [name, (makers[name] ?? flag)()]));
}

function mcpMessage(random, subject, values, input) {
  const { entity, view, transition } = subject;
  const { id } = view;
  const [name, given] = random.pick([
    [`list${entity.name}`, queryFor(random, subject, ['where', 'q', 'sort', 'after'])],
    [`history${entity.name}`, { id, limit: 2, after: '1' }],
    [`create${entity.name}`, { values, dryRun: true }],
    [`update${entity.name}`, { id, values, version: view.version }],
    [`do${entity.name}_${transition?.name}`, { id, values: input }],
    [`addComment_${entity.name}`, { id, values: { text: 'Noted' } }],
  ]);
  const others = [
    'initialize',
    'tools/list',
    'ping',
    'subscriptions/listen',
    'server/discover',
    'notifications/cancelled',
  ];
  const method = random.chance(0.8) ? 'tools/call' : random.pick(others);
  const params = { name, arguments: random.chance(0.5) ? damaged(random, given) : given };
  if (random.chance(0.5)) return { body: { jsonrpc: '2.0', id: 1, method, params } };
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  return {
    body: { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta, notifications: {} } },
    headers: { 'mcp-protocol-version': '2026-07-28', 'mcp-method': method, 'mcp-name': name },
  };
}

function contentFor(random, { method, url }, subject) {
  const { entity, view, transition, actor, scene } = subject;
  if (!['POST', 'PATCH'].includes(method)) return {};
  const [values, input] = [
    valuesFor(random, entity.fields, view),
    valuesFor(random, transition?.input ?? []),
  ];
  if (url.startsWith('/api/import')) {
    const cells = Object.values(values).map((it) =>
      random.chance(0.2) ? random.pick(TEXTS) : (it.id ?? it),
    );
    const csv = `${Object.keys(values)}\n${cells.map((cell) => `"${cell}"`)}\n`;
    return { body: random.chance(0.2) ? scene.workbook : Buffer.from(csv) };
  }
  if (url === '/api/files')
    return { body: Buffer.from(random.pick(['%PDF-1.4 x', '\x89PNG\r\n', 'PK\x03\x04', 'words'])) };
  if (url === '/api/mcp') return mcpMessage(random, subject, values, input);
  if (url.includes('/actions/')) return { body: input };
  if (/^\/api\/records\/:entity(\/:id)?$/.test(url)) return { body: values };
  if (/preview|options/.test(url)) {
    const form = random.pick([
      { values },
      { id: view.id, values },
      { id: view.id, transition: transition?.name, values: input },
    ]);
    const references = entity.fields.filter(({ to }) => to);
    return { body: { ...form, field: random.pick(references).name, q: 'a', line: 0 } };
  }
  if (url.endsWith('/tokens')) return { body: { name: 'A', expiresInDays: 3 } };
  if (url === '/api/security') return { body: { secondFactor: false } };
  const words = {
    text: 'A',
    name: 'A',
    url: '/a',
    token: 'a',
    code: '123456',
    password: 'short',
    current: 'a',
  };
  return {
    body: { ...words, email: actor.email, id: view.id, ids: [view.id], status: 200, body: {} },
  };
}

const SPOILERS = {
  parameters(random, { parameters }) {
    const name = random.pick(Object.keys(parameters));
    parameters[name] = random.chance(0.2)
      ? random.pick(['%', '%ff', '%c0%80', 'a/b'])
      : escaped(random.pick(TEXTS));
  },
  query(random, { query }, route) {
    const name = random.pick(route.query.length > 0 ? route.query : TEXTS);
    const cut = () => String(damagedBytes(random, Buffer.from(String(query[name] ?? 'ab'))));
    query[name] = random.pick([cut(), random.pick(TEXTS), random.pick(TEXTS), ['a', 'b']]);
  },
  body(random, request) {
    request.body = Buffer.isBuffer(request.body)
      ? damagedBytes(random, request.body)
      : damaged(random, request.body);
  },
  bytes(random, request) {
    request.body = random.chance(0.02)
      ? Buffer.alloc(3 * 1024 * 1024, 32)
      : damagedBytes(
          random,
          Buffer.isBuffer(request.body) ? request.body : Buffer.from(toJson(request.body)),
        );
  },
  headers(random, { headers }) {
    headers[random.pick(HEADERS)] = random.pick(HEADER_VALUES);
  },
  method(random, request) {
    request.method = random.pick(METHODS);
  },
};

function subjectFor(random, scene, route) {
  const isAdministration = /people|audit|security|deliveries|timers/.test(route.url);
  const actor =
    isAdministration && random.chance(0.8) ? scene.administrator : random.pick(scene.actors);
  const known = route.url.includes('people')
    ? actor.views.filter(([{ name }]) => name === 'User')
    : actor.views;
  const [entity, view] = random.pick(known.length > 0 && random.chance(0.9) ? known : scene.views);
  const transitions = entity.lifecycle?.transitions ?? [];
  const open = transitions.filter(({ name }) => view._can.includes(name));
  return {
    scene,
    actor,
    entity,
    view,
    transition: random.pick(open.length > 0 ? open : transitions),
  };
}

/** Gives `{ actor, method, path, headers, body }`, with the body in bytes. */
export function badRequest(random, scene, route) {
  const subject = subjectFor(random, scene, route);
  const { actor, entity, view, transition } = subject;
  const content = contentFor(random, route, subject);
  const id = /files|deliveries|timers|calls/.test(route.url) ? random.pick(scene.ids) : view.id;
  const known = { ':entity': entity.name, ':transition': transition?.name };
  const request = {
    method: route.method,
    parameters: Object.fromEntries(
      (route.url.match(/:\w+|\*/g) ?? []).map((name) => [name, known[name] ?? id]),
    ),
    query: queryFor(random, subject, route.query),
    body: content.body,
    headers: {
      accept: 'application/json, text/event-stream',
      ...random.pick([actor.byToken, actor.byToken, actor.bySession]),
      ...(content.body && {
        'content-type': `application/${Buffer.isBuffer(content.body) ? 'octet-stream' : 'json'}`,
      }),
      ...content.headers,
    },
  };
  const parts = [
    ...['headers', 'query', 'method'],
    ...Array(route.query.length > 0 ? 3 : 0).fill('query'),
    ...Array(Object.keys(request.parameters).length).fill('parameters'),
    ...(content.body ? ['bytes', ...Array(12).fill('body')] : []),
  ];
  // A generated `where` is often bad enough, and should get as far as it can.
  const spoilt = random.pick(request.query.where ? [0, 0, 1] : [1, 1, 1, 2]);
  for (let n = 0; n < spoilt; n++) SPOILERS[random.pick(parts)](random, request, route);

  const { method, parameters, query, headers, body } = request;
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value].flat().map((it) => `${escaped(name)}=${escaped(it)}`),
  );
  const path = route.url.replace(/:\w+|\*/g, (name) => parameters[name]).replace(/^(?!\/)/, '/');
  return {
    actor,
    method,
    path: pairs.length > 0 ? `${path}?${pairs.join('&')}` : path,
    headers,
    body: body === undefined || Buffer.isBuffer(body) ? body : Buffer.from(toJson(body)),
  };
}
