/** One of each kind of refusal, and some things that a clerk must not learn. */
export const ORDERS = `
purpose: { name: Orders, summary: Clerks order goods. }
screens:
  /orders: { table: { entity: Order, columns: [title, margin] } }
  /orders/:id: { record: { entity: Order } }
  /vault: { title: Strongroom, for: [auditor], table: { entity: Budget } }
entities:
  User:
    fields:
      boss: { type: ref, to: User }
  Budget:
    label: Slush fund
    fields:
      name: text
      left: { type: money, currency: EUR, default: 100 }
  Supplier:
    fields:
      name: { type: text, unique: true }
      listed: boolean
  Order:
    unique: [[title, margin]]
    fields:
      title: { type: text, required: true }
      code: { type: text, pattern: '[A-Z]+' }
      owner: { type: ref, to: User, default: =user, readonly: true }
      stage: { type: choice, options: [mine, shared], default: mine }
      due: { type: date, min: 2020-01-01 }
      count: { type: integer, max: =MOST }
      urgent: boolean
      reason: { type: text, when: record.urgent }
      supplier: { type: ref, to: Supplier, where: target.listed }
      budget: { type: ref, to: Budget }
      lines: { type: lines, fields: { amount: { type: money, currency: EUR, min: 1 } } }
      total: { type: money, currency: EUR, compute: "record.lines.map(l, l.amount).sum()" }
      margin: { type: decimal, label: Kickback }
      risky: { type: boolean, compute: record.margin > HUSH }
      scan: file
lifecycles:
  Order:
    initial: draft
    states:
      draft: {}
      placed: { editable: [margin] }
      done: { final: true }
    transitions:
      place:
        from: draft
        to: placed
        when: record.total > 0 && (record.urgent || record.owner.boss.active)
        set: { margin: 7 }
        effects:
          - update: =Budget
            values: { left: =100 - record.total }
      finish: { from: placed, to: done }
rules:
  Order:
    capped:
      check: record.lines.all(l, l.amount <= CAP)
      error: OVER_CAP
    kickbackSmall: { check: record.margin == null || record.margin < HUSH, error: GREEDY }
  Budget:
    covered: { check: record.left >= 0 }
roles:
  clerk:
    grants:
      - entity: Order
        can: [read, create, update, delete, place]
        where: record.owner == user && record.stage == 'mine'
        except: [margin, scan]
      - { entity: Supplier, can: [read, create, delete] }
  auditor:
    grants:
      - { entity: Order, can: [read, update, comment, finish] }
      - { entity: Budget, can: [read] }
calls:
  tellTheBroker:
    on: [Order.place]
    http:
      url: https://broker.example.com/hooks/T0PSECRET
      headers: { X-Key: "{{ env.BROKER_KEY }}" }
      body: { title: =record.title, token: hunter2 }
  tellOwner:
    on: [Order.finish]
    notify: { to: =record.owner, subject: "Done at {{ record.margin }}" }
errors:
  OVER_CAP: { message: "A line is at most {{ CAP }}." }
  GREEDY: { message: Too much kickback. }
constants:
  CAP: 500
  MOST: 9
  HUSH: 4242
`;

/** The number of the first line that holds this text. */
export function lineOf(text) {
  const index = ORDERS.split('\n').findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`No line holds ${text}`);
  return index + 1;
}
