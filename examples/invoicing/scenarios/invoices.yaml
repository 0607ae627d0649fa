clock: 2026-03-02T09:00:00Z

people:
  cal: { roles: [clerk] }
  bob: { roles: [bookkeeper] }
  ada: { roles: [admin] }

setup:
  - { as: ada, create: Product, name: design, values: { name: Design, currency: USD, price: 100 } }
  - as: ada
    create: Product
    name: book
    values: { name: Book, currency: USD, price: 10.05, taxRate: 0.09 }
  - as: cal
    create: Client
    name: acme
    values: { name: Acme, email: acme@example.com, address: 2 Mock Road, currency: USD }
  - as: cal
    create: Invoice
    name: first
    values: { client: $acme, lines: [{ product: $design }] }
    expect: { number: null, currency: USD, total: 123.00, balance: 0 }

scenarios:
  tax is rounded on each line and summed for each rate:
    - as: cal
      update: $first
      values:
        lines:
          - { product: $book }
          - { product: $design, quantity: 1.5, price: 90 }
          - { product: $book }
      expect:
        taxes: [{ rate: 0.09, net: 20.10, tax: 1.80 }, { rate: 0.23, net: 135.00, tax: 31.05 }]
        total: 187.95

  issuing mails the client, and freezes the prices and the company's details:
    - { as: bob, setConstant: PAYMENT_DAYS, value: 14, error: FORBIDDEN }
    - { as: ada, setConstant: PAYMENT_DAYS, value: 14 }
    - { as: ada, setConstant: COMPANY_NAME, value: Mock Ltd }
    - as: cal
      do: issue
      on: $first
      expect: { state: sent, dueOn: 2026-03-16 }
      cannot: [update, delete]
    - called: sendInvoice
      to: [acme@example.com]
      subject: Invoice INV-2026-0001 from Mock Ltd
      text: Please pay US$123.00 by 16 Mar 2026.
    - { as: ada, update: $design, values: { price: 200 } }
    - { as: ada, setConstant: COMPANY_ADDRESS, value: Elsewhere }
    - as: cal
      read: $first
      expect: { total: 123.00, seller: "Mock Ltd, 1 Sample Street, Dublin" }

  numbers have no gaps, and restart each year:
    - as: cal
      create: Invoice
      name: second
      values: &invoice { client: $acme, lines: [{ product: $book }] }
    - { as: cal, delete: $first }
    - { as: cal, do: issue, on: $second, expect: { number: INV-2026-0001 } }
    - { as: cal, do: cancel, on: $second, error: FORBIDDEN }
    - { as: bob, do: cancel, on: $second, expect: { number: INV-2026-0001, balance: 0 } }
    - { as: cal, create: Invoice, name: third, values: *invoice }
    - { wait: 365d }
    - { as: cal, do: issue, on: $third, expect: { number: INV-2027-0001 } }

  an invoice asks for something, in the currency of its products:
    - { as: cal, update: $first, values: { currency: EUR }, error: OTHER_CURRENCY }
    - as: cal
      update: $first
      values: { lines: [{ product: $book, price: 0 }] }
      error: NOTHING_TO_PAY

  each reminder goes out once, also after a part payment:
    - { as: cal, do: issue, on: $first, expect: { dueOn: 2026-04-01, age: current } }
    - { wait: 32d }
    - { as: cal, read: $first, expect: { state: overdue, age: month } }
    - { called: sendReminder, times: 0 }
    - { wait: 1d }
    - { called: sendReminder, times: 1, to: [acme@example.com], text: US$123.00 was due }
    - { as: bob, create: Payment, values: { invoice: $first, amount: 23 } }
    - { wait: 10d }
    - { called: sendReminder, times: 1 }
    - { wait: 1d }
    - { called: sendReminder, times: 2, text: US$100.00 was due }
    - { wait: 47d }
    - { as: cal, read: $first, expect: { state: overdue, age: older } }
    - { called: sendReminder, times: 2 }

  a subscription bills each period until it ends:
    - as: cal
      create: Subscription
      values: { client: $acme, lines: [{ product: $design, price: 0 }] }
      error: NOTHING_TO_PAY
    - as: cal
      create: Subscription
      name: monthly
      values: { client: $acme, startsOn: 2026-03-31, lines: [{ product: $design, price: 80 }] }
    - as: cal
      create: Subscription
      name: quarterly
      values: { client: $acme, period: quarterly, lines: [{ product: $book }] }
    - { wait: 60d }
    - { as: cal, read: $monthly, expect: { nextOn: 2026-05-31 } }
    - { as: cal, do: end, on: $monthly }
    - { wait: 60d }
    - as: cal
      list: Invoice
      where: record.subscription == $monthly && record.net == 80
      count: 2
    - { as: cal, list: Invoice, where: record.subscription == $quarterly, count: 2 }
    - { called: sendInvoice, times: 4 }
