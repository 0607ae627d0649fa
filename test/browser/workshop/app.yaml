# Every field type and screen kind in one small application.
purpose:
  name: Workshop
  summary: Repairs for our customers.
  locale: en-GB
  timezone: Europe/Dublin
  color: teal

screens:
  /jobs:
    title: Open jobs
    table:
      entity: Job
      where: record.state != 'done'
      columns: [number, summary, customer, due, price, state]
      sort: number
      filters: [state, customer]
      totals: [price]
  /board:
    title: Board
    board: { entity: Job, by: state, show: [customer, price] }
  /priorities:
    title: Priorities
    board: { entity: Job, by: priority, show: [due] }
  /calendar:
    title: Calendar
    calendar: { entity: Job, start: due, end: until }
  /figures:
    title: Figures
    dashboard:
      - { title: Jobs, entity: Job, measure: count, chart: number }
      - { title: Value, entity: Job, measure: sum(price), chart: number }
      - { title: Value by customer, entity: Job, measure: sum(price), by: customer, chart: bar }
      - { title: Due per month, entity: Job, measure: count, by: due, per: month, chart: line }
      - {
          title: Value per month,
          entity: Job,
          measure: sum(price),
          by: due,
          per: month,
          chart: bar,
        }
  /ask:
    title: Ask us
    form:
      {
        entity: Enquiry,
        fields: [name, question],
        done: "We will answer within {{ ANSWER_DAYS }} days.",
      }
  /guide:
    title: Guide
    page: |
      # How we work
      Every job gets **one** owner. <img src=x onerror="document.title='ran'">

entities:
  Customer:
    fields:
      name: { type: text, required: true }
      email: email
      website: url
      active: { type: boolean, default: true }
      jobs: { type: related, from: Job.customer }
  Job:
    title: "{{ record.summary }}"
    number: J-{000}
    fields:
      summary: { type: text, required: true }
      customer: { type: ref, to: Customer, where: target.active }
      notes: longtext
      due: date
      until: date
      visit: datetime
      effort: duration
      price: { type: money, currency: EUR, min: 0 }
      weight: { type: decimal, scale: 3, help: In kilograms. }
      priority: { type: choice, options: [low, high] }
      tags: { type: choices, options: [wood, metal] }
      helpers: { type: refs, to: User }
      insured: boolean
      policy: { type: text, required: true, when: record.insured }
      papers: { type: files, accept: [image/*, application/pdf], maxMb: 1 }
      parts:
        type: lines
        fields:
          part: { type: text, required: true }
          quantity: { type: integer, min: 1, default: 1 }
          cost: { type: money, currency: EUR }
          amount: { type: money, currency: EUR, compute: line.quantity * line.cost }
      partsTotal: { type: money, currency: EUR, compute: "record.parts.map(p, p.amount).sum()" }
      outcome: { type: text, readonly: true }
  Enquiry:
    fields:
      name: { type: text, required: true }
      question: { type: longtext, required: true }

lifecycles:
  Job:
    initial: waiting
    states:
      waiting: {}
      started: {}
      done: { final: true, color: green }
    transitions:
      start: { from: waiting, to: started }
      finish:
        from: started
        to: done
        input:
          outcome: { type: text, required: true }
        set: { outcome: =input.outcome }

rules:
  Job:
    inOrder:
      when: record.until != null
      check: record.until >= record.due
      error: BACKWARDS
      field: until
    priced: { on: [start], check: record.price != null, error: NO_PRICE }

roles:
  mechanic:
    grants:
      - { entity: Job, can: [read, create, update, delete, comment, start, finish] }
      - { entity: Customer, can: [read, create, update] }
      - { entity: Enquiry, can: [read] }
  public:
    grants:
      - { entity: Enquiry, can: [create] }

errors:
  BACKWARDS: { message: A job cannot end before it is due. }
  NO_PRICE: { message: Agree a price first. }

constants:
  ANSWER_DAYS: 2
  REQUESTS_PER_MINUTE: 0
