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
    values: { client: $acme, lines: [{ product: $design, quantity: 2 }] }
  - as: cal
    create: Invoice
    name: second
    values: { client: $acme, lines: [{ product: $book }] }
  - { as: cal, do: issue, on: $first, expect: { balance: 246.00 } }
  - { as: cal, do: issue, on: $second, expect: { balance: 10.95 } }

scenarios:
  payments settle an invoice, and never exceed it:
    - { as: cal, create: Payment, values: { invoice: $first }, error: FORBIDDEN }
    - { as: bob, create: Payment, values: { invoice: $first, amount: 46 } }
    - { as: bob, read: $first, expect: { state: partial, balance: 200.00 }, cannot: [cancel] }
    - { as: bob, create: Payment, values: { invoice: $first, amount: 200.01 }, error: OVER_BALANCE }
    - { as: bob, create: Payment, values: { invoice: $first }, expect: { amount: 200.00 } }
    - { as: bob, read: $first, expect: { state: paid, balance: 0, age: null } }
    - { as: cal, list: Payment, count: 2 }

  one transfer pays several invoices, or none of them:
    - as: bob
      create: Remittance
      values: { reference: T-1, currency: USD, amount: 300, parts: [{ invoice: $first }] }
      error: PARTS_DIFFER
    - as: bob
      create: Remittance
      values:
        reference: T-1
        currency: USD
        amount: 300
        parts: [{ invoice: $first }, { invoice: $second, amount: 54 }]
      error: OVER_BALANCE
    - { as: bob, list: Payment, count: 0 }
    - as: bob
      create: Remittance
      values:
        reference: T-1
        currency: USD
        amount: 250
        parts: [{ invoice: $first }, { invoice: $second, amount: 4 }]
    - { as: bob, read: $first, expect: { state: paid } }
    - { as: bob, read: $second, expect: { state: partial, balance: 6.95 } }

  a credit note starts from the invoice's lines, and reduces its balance:
    - as: bob
      create: CreditNote
      name: note
      values: { invoice: $first, reason: One day less }
      expect: { lines: [{ product: $design, quantity: 2 }], total: 246.00 }
    - { as: bob, create: Payment, values: { invoice: $first, amount: 100 } }
    - { as: bob, do: issue, on: $note, error: OVER_BALANCE }
    - as: bob
      update: $note
      values: { lines: [{ product: $design, quantity: 1, price: 100, taxRate: 0.23 }] }
    - { as: bob, do: issue, on: $note, expect: { number: CN-2026-0001 } }
    - { called: sendCreditNote, to: [acme@example.com], text: US$123.00 off INV-2026-0001 }
    - { as: bob, read: $first, expect: { state: partial, credited: 123.00, balance: 23.00 } }
    - { as: cal, list: CreditNote, count: 1 }
