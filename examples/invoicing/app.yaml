ninefold: 1

purpose:
  name: Invoicing
  summary: Clerks bill clients in their own currency. Clients pay online, and bookkeepers record the rest.
  audience: Billing clerks, bookkeepers, the head of finance, and clients
  locale: en-GB
  timezone: Europe/Dublin
  color: teal

screens:
  /invoices:
    title: Invoices
    table:
      entity: Invoice
      columns: [number, client, dueOn, total, balance, state]
      sort: -createdAt
      filters: [state, client, currency]
      totals: [total, balance]
  /invoices/:id:
    record:
      entity: Invoice
      sections:
        Invoice: [client, currency, lines, net, taxes, total]
        As issued: [issuedOn, dueOn, seller, billTo, subscription]
        Settlement: [paid, credited, balance, payments, creditNotes]
  /receivables:
    title: Receivables
    for: [bookkeeper]
    dashboard:
      - { title: Outstanding, entity: Invoice, measure: sum(balance), where: record.age != null }
      - { title: Overdue invoices, entity: Invoice, where: record.state == 'overdue' }
      - title: Aged receivables
        entity: Invoice
        where: record.age != null
        measure: sum(balance)
        by: age
      - title: Revenue per month, before credit notes
        entity: Invoice
        where: "!(record.state in ['draft', 'cancelled'])"
        measure: sum(net)
        by: issuedOn
        chart: bar
  /hooks/payments:
    endpoint:
      verify: { scheme: standard, secret: PAYMENTS_SECRET }
      when: request.body.type == 'paid'
      once: =request.body.id
      # A payment that fits no open invoice is refused, and waits under Arrivals.
      effects:
        - create: Payment
          values:
            invoice: =Invoice.find(i, i.number == request.body.invoice && i.currency == request.body.currency)
            amount: =request.body.amount
            reference: =request.body.id

entities:
  Client:
    fields:
      name: { type: text, required: true, unique: true, ignoreCase: true }
      email: { type: email, required: true, help: Invoices and reminders go here. }
      address: { type: text, required: true }
      currency: &currency { type: currency, required: true, options: [EUR, GBP, USD] }
      invoices: { type: related, from: Invoice.client }

  Product:
    fields:
      name: { type: text, required: true }
      currency: *currency
      price: { type: money, currency: =record.currency, required: true, min: 0 }
      taxRate: { type: percent, required: true, default: =STANDARD_TAX, min: 0, max: 1 }

  Invoice:
    title: "{{ coalesce(record.number, 'Draft') }} for {{ record.client }}"
    number: { pattern: "INV-{year}-{0000}", on: [issue] }
    fields:
      client: { type: ref, to: Client, required: true }
      currency: &clientsCurrency
        type: currency
        required: true
        options: [EUR, GBP, USD]
        default: =record.client.currency
      lines: &lines
        type: lines
        min: 1
        fields:
          product:
            { type: ref, to: Product, required: true, where: target.currency == record.currency }
          quantity: { type: decimal, required: true, default: 1, min: 0.01 }
          price:
            type: money
            currency: =record.currency
            required: true
            min: 0
            default: =amount(line.product.price)
          taxRate: { type: percent, required: true, min: 0, max: 1, default: =line.product.taxRate }
          net: { type: money, currency: =record.currency, compute: line.quantity * line.price }
          tax: { type: money, currency: =record.currency, compute: line.net * line.taxRate }
      net: { type: money, currency: =record.currency, compute: "record.lines.map(l, l.net).sum()" }
      taxes:
        type: lines
        fields:
          rate: percent
          net: &money { type: money, currency: =record.currency }
          tax: *money
        compute:
          each: record.lines.map(l, l.taxRate).distinct()
          values:
            rate: =item
            net: =record.lines.filter(l, l.taxRate == item).map(l, l.net).sum()
            tax: =record.lines.filter(l, l.taxRate == item).map(l, l.tax).sum()
      total: &total
        type: money
        currency: =record.currency
        compute: record.lines.map(l, l.net + l.tax).sum()
      issuedOn: { type: date, readonly: true }
      dueOn: { type: date, readonly: true }
      seller: { type: text, readonly: true }
      billTo: { type: text, readonly: true }
      subscription: { type: ref, to: Subscription, readonly: true }
      payments: { type: related, from: Payment.invoice }
      creditNotes: { type: related, from: CreditNote.invoice }
      paid:
        type: money
        currency: =record.currency
        compute: "record.payments.map(p, p.amount).sum()"
      credited:
        type: money
        currency: =record.currency
        compute: record.creditNotes.filter(c, c.state == 'issued').map(c, c.total).sum()
      balance:
        type: money
        currency: =record.currency
        compute: "record.state in ['draft', 'cancelled'] ? 0 : record.total - record.paid - record.credited"
      age:
        type: choice
        options:
          { current: Not yet due, month: 1–30 days, twoMonths: 31–60 days, older: Over 60 days }
        compute: >
          record.balance == 0 ? null
          : today <= record.dueOn ? 'current'
          : today <= record.dueOn + duration('30d') ? 'month'
          : today <= record.dueOn + duration('60d') ? 'twoMonths' : 'older'
    documents:
      print:
        label: Invoice
        name: "{{ coalesce(record.number, 'Draft') }}.pdf"
        template: invoice.typ
        keptOn: issue
        values:
          number: =record.number
          seller: =coalesce(record.seller, COMPANY_NAME)
          billTo: =coalesce(record.billTo, record.client.name)
          issuedOn: =record.issuedOn
          dueOn: =record.dueOn
          lines: =record.lines
          net: =record.net
          taxes: =record.taxes
          total: =record.total
          terms: =PAYMENT_TERMS
        qr: { reference: =record.number }

  Payment:
    title: "{{ record.amount }} on {{ record.invoice.number }}"
    fields:
      invoice: &openInvoice { type: ref, to: Invoice, required: true, where: target.balance > 0 }
      amount:
        type: money
        currency: =record.invoice.currency
        required: true
        min: 0.01
        default: =record.invoice.balance
      receivedOn: &receivedOn { type: date, required: true, default: =today, max: =today }
      remittance: { type: ref, to: Remittance, readonly: true }
      reference: { type: text, readonly: true, help: The payment provider's. }

  Remittance:
    help: One transfer that pays several invoices.
    fields:
      reference: { type: text, required: true, unique: true }
      receivedOn: *receivedOn
      currency: *currency
      amount: { type: money, currency: =record.currency, required: true }
      parts:
        type: lines
        min: 1
        fields:
          invoice:
            type: ref
            to: Invoice
            required: true
            unique: true
            where: target.balance > 0 && target.currency == record.currency
          amount:
            type: money
            currency: =record.currency
            required: true
            min: 0.01
            default: =amount(line.invoice.balance)

  CreditNote:
    title: "{{ coalesce(record.number, 'Draft credit') }} on {{ record.invoice.number }}"
    number: { pattern: "CN-{year}-{0000}", on: [issue] }
    fields:
      invoice: *openInvoice
      reason: { type: text, required: true }
      lines:
        type: lines
        min: 1
        fields:
          product: { type: ref, to: Product, required: true }
          quantity: { type: decimal, required: true, min: 0.01 }
          price: { type: money, currency: =record.invoice.currency, required: true, min: 0 }
          taxRate: { type: percent, required: true, min: 0, max: 1 }
          net:
            { type: money, currency: =record.invoice.currency, compute: line.quantity * line.price }
          tax: { type: money, currency: =record.invoice.currency, compute: line.net * line.taxRate }
        default:
          each: record.invoice.lines
          values:
            &sameLine {
              product: =item.product,
              quantity: =item.quantity,
              price: =item.price,
              taxRate: =item.taxRate,
            }
      total:
        type: money
        currency: =record.invoice.currency
        compute: record.lines.map(l, l.net + l.tax).sum()
    documents:
      print:
        label: Credit note
        name: "{{ coalesce(record.number, 'Draft') }}.pdf"
        keptOn: issue
        values:
          number: =record.number
          seller: =record.invoice.seller
          billTo: =record.invoice.billTo
          invoice: =record.invoice.number
          reason: =record.reason
          lines: =record.lines
          total: =record.total

  Subscription:
    title: "{{ record.client }}, {{ record.period }}"
    fields:
      client: { type: ref, to: Client, required: true }
      currency: *clientsCurrency
      period: { type: choice, options: [monthly, quarterly], required: true, default: monthly }
      startsOn: { type: date, required: true, default: =today, min: =today }
      lines: *lines
      total: *total
      invoices: { type: related, from: Invoice.subscription }
      nextOn:
        type: date
        compute: "addMonths(record.startsOn, record.invoices.size() * (record.period == 'monthly' ? 1 : 3))"

lifecycles:
  Invoice:
    initial: draft
    states:
      draft: {}
      sent: { editable: false, color: blue }
      partial: { label: Partly paid, editable: false, color: yellow }
      overdue: { editable: false, color: red }
      paid: { final: true, color: green }
      cancelled: { final: true, color: gray }
    transitions:
      issue:
        from: draft
        to: sent
        confirm: "Send {{ record.client }} this invoice for {{ record.total }}? It cannot be changed afterwards."
        set:
          issuedOn: =today
          dueOn: =addDays(today, PAYMENT_DAYS)
          seller: =COMPANY_NAME + ', ' + COMPANY_ADDRESS
          billTo: =record.client.name + ', ' + record.client.address
      pay:
        from: [sent, partial, overdue]
        ask: checkout
        open: =response.body.url
      # Nobody is granted this step: payments and credit notes run it.
      settle:
        from: [sent, partial, overdue]
        to:
          - { when: record.balance == 0, state: paid }
          - { when: today > record.dueOn, state: overdue }
          - { when: record.paid > 0, state: partial }
          - { state: sent }
      fallDue: { from: [sent, partial], to: overdue, at: "addDays(record.dueOn, 1)" }
      # A part payment starts a new stay in `overdue`, which would repeat these without `once`.
      remind: { from: overdue, at: "addDays(record.dueOn, 3)", once: true }
      remindAgain: { from: overdue, at: "addDays(record.dueOn, 14)", once: true }
      cancel:
        from: [sent, overdue]
        to: cancelled
        when: record.balance == record.total
        confirm: Cancel this invoice? It keeps its number.

  Payment:
    on:
      create: [{ do: settle, on: =record.invoice }]

  Remittance:
    on:
      create:
        - create: Payment
          each: record.parts
          values:
            invoice: =item.invoice
            amount: =amount(item.amount)
            receivedOn: =record.receivedOn
            remittance: =record

  CreditNote:
    initial: draft
    states: { draft: {}, issued: { final: true, color: green } }
    transitions:
      issue: { from: draft, to: issued, effects: [{ do: settle, on: =record.invoice }] }

  Subscription:
    initial: active
    states:
      active: { editable: [lines], color: green }
      ended: { final: true, color: gray }
    transitions:
      bill:
        from: active
        at: record.nextOn # Each invoice moves this date on.
        effects:
          - create: Invoice
            values:
              client: =record.client
              currency: =record.currency
              subscription: =record
              lines: { each: record.lines, values: *sameLine }
          - { do: issue, on: "=record.invoices.filter(i, i.state == 'draft')" }
      end: { from: active, to: ended, waits: false }

rules:
  Invoice:
    oneCurrency:
      on: [create, update]
      check: record.lines.all(l, l.product.currency == record.currency)
      error: OTHER_CURRENCY
      field: currency
    somethingToPay: &somethingToPay { check: record.total > 0, error: NOTHING_TO_PAY, field: lines }
    somewhereToPay: { on: [pay], check: response.body.url != null, error: NO_CHECKOUT }
    neverOverpaid:
      never: record.paid + record.credited > record.total
    numberedExactlyWhenIssued:
      never: (record.number == null) != (record.state == 'draft')
    paidMeansNothingOwed:
      never: record.state == 'paid' && record.balance != 0
    issuedTotalsStay:
      never: before.number != null && !same(record.total, before.total)
  Payment:
    withinBalance: { check: record.invoice.balance >= 0, error: OVER_BALANCE, field: amount }
  Remittance:
    addsUp:
      check: record.parts.map(p, p.amount).sum() == record.amount
      error: PARTS_DIFFER
      field: parts
  CreditNote:
    withinBalance: { on: [issue], check: record.invoice.balance >= 0, error: OVER_BALANCE }
  Subscription:
    somethingToPay: *somethingToPay

roles:
  client:
    byLink: { entity: Invoice, expires: 365d }
    grants:
      - entity: Invoice
        can: [read, pay]
        except: [age, subscription, createdBy, updatedBy]
      - entity: Payment
        can: [read]
        where: record.invoice == linked
        fields: [invoice, amount, receivedOn]
      - entity: CreditNote
        can: [read]
        where: record.invoice == linked && record.state == 'issued'
        except: [createdBy, updatedBy]
      - { entity: Client, can: [read], where: record == linked.client, fields: [name] }
      - entity: Product
        can: [read]
        where: linked.lines.exists(l, l.product == record)
        fields: [name]
  clerk:
    grants:
      - { entity: Client, can: [read, create, update] }
      - { entity: Product, can: [read] }
      - { entity: Invoice, can: [read, create, update, delete, comment, issue] }
      - { entity: Subscription, can: [read, create, update, end] }
      - { entity: Payment, can: [read] }
      - { entity: CreditNote, can: [read] }
  bookkeeper:
    includes: [clerk]
    grants:
      - { entity: Invoice, can: [export, cancel] }
      - { entity: Payment, can: [create, export] }
      - { entity: Remittance, can: [read, create] }
      - { entity: CreditNote, can: [create, update, delete, issue] }
  admin:
    includes: [bookkeeper]
    grants:
      - { entity: Product, can: [create, update] }

calls:
  sendInvoice:
    on: [Invoice.issue]
    notify:
      to: =record.client.email
      subject: "Invoice {{ record.number }} from {{ COMPANY_NAME }}"
      text: |
        Please pay {{ record.total }} by {{ record.dueOn }}. {{ PAYMENT_TERMS }}

        Or pay online: {{ link(record, 'client') }}
      from: "{{ COMPANY_NAME }}"
      attach: [print]
  sendReminder:
    on: [Invoice.remind, Invoice.remindAgain]
    notify:
      to: =record.client.email
      subject: "Invoice {{ record.number }} is overdue"
      text: |
        {{ record.balance }} was due on {{ record.dueOn }}. {{ PAYMENT_TERMS }}

        Or pay online: {{ link(record, 'client') }}
      from: "{{ COMPANY_NAME }}"
      attach: [print]
  sendCreditNote:
    on: [CreditNote.issue]
    notify:
      to: =record.invoice.client.email
      subject: "Credit note {{ record.number }} from {{ COMPANY_NAME }}"
      text: "We have taken {{ record.total }} off {{ record.invoice.number }}: {{ record.reason }}"
      from: "{{ COMPANY_NAME }}"
      attach: [print]
  checkout:
    error: NO_CHECKOUT
    http:
      method: POST
      url: "{{ env.PAYMENTS_URL }}/checkouts"
      headers: { Authorization: "Bearer {{ env.PAYMENTS_KEY }}" }
      body: { invoice: =record.number, amount: =record.balance, currency: =record.currency }

errors:
  NO_CHECKOUT:
    status: 503
    message: Paying online does not work just now.
    help: Please try again later, or pay by transfer.
  OTHER_CURRENCY: { message: Some of these products are priced in another currency. }
  NOTHING_TO_PAY: { message: The total has to be more than zero. }
  OVER_BALANCE: { status: 409, message: That is more than is still owed on the invoice. }
  PARTS_DIFFER: { message: "The parts have to add up to {{ record.amount }}." }

constants:
  COMPANY_NAME: { value: Example Studio Ltd, editableBy: [admin], min: 1, max: 80 }
  COMPANY_ADDRESS: { value: "1 Sample Street, Dublin", editableBy: [admin], min: 1, max: 160 }
  PAYMENT_TERMS: { value: Quote the invoice number with your transfer., editableBy: [admin] }
  PAYMENT_DAYS: { value: 30, editableBy: [admin], min: 0, max: 90 }
  STANDARD_TAX: { value: 0.23, type: percent, editableBy: [admin], min: 0, max: 1 }
