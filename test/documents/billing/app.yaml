ninefold: 1
purpose: { name: Sample Billing, color: "#1d5c63" }
screens:
  /invoices: { table: { entity: Invoice } }
  /due: { title: Due dates, calendar: { entity: Invoice, start: dueOn } }
entities:
  Customer:
    fields: { name: text, address: longtext }
  Invoice:
    number: INV-{0000}
    fields:
      customer: { type: ref, to: Customer }
      dueOn: date
      callAt: datetime
      note: longtext
      margin: text
      urgent: boolean
      paymentCode: longtext
      lines:
        type: lines
        fields:
          description: text
          quantity: { type: integer, default: 1 }
          price: { type: money, currency: EUR }
      total:
        { type: money, currency: EUR, compute: "record.lines.map(l, l.quantity * l.price).sum()" }
    documents:
      copy:
        name: "{{ record.number }}.pdf"
        values:
          number: =record.number
          customer: =record.customer
          address: =record.customer.address
          dueOn: =record.dueOn
          note: =record.note
          margin: =record.margin
          urgent: =record.urgent
          lines: =record.lines
          total: =record.total
        qr: { pay: =record.paymentCode }
      original:
        template: invoice.typ
        values:
          {
            number: =record.number,
            customer: =record.customer.name,
            margin: =record.margin,
            total: =record.total,
          }
        keptOn: issue
      reminder:
        calendar:
          {
            start: =record.dueOn,
            summary: "Pay {{ record.number }}",
            location: "{{ record.note }}",
          }
      call:
        calendar:
          {
            start: =record.callAt,
            end: =record.callAt + duration('30m'),
            summary: "Call {{ record.margin }}",
          }
lifecycles:
  Invoice:
    initial: draft
    states: { draft: {}, issued: {} }
    transitions:
      issue: { from: draft, to: issued }
      reopen: { from: issued, to: draft }
roles:
  clerk:
    grants:
      - { entity: Customer, can: [read, create, update] }
      - { entity: Invoice, can: [read, create, update, delete, issue, reopen] }
  helper:
    grants:
      - { entity: Customer, can: [read], fields: [name] }
      - entity: Invoice
        can: [read]
        where: "!record.urgent"
        fields: [number, customer, dueOn, callAt, lines, total]
