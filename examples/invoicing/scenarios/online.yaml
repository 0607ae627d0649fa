clock: 2026-03-02T09:00:00Z

people:
  cal: { roles: [clerk] }
  ada: { roles: [admin] }

setup:
  - { as: ada, create: Product, name: design, values: { name: Design, currency: EUR, price: 100 } }
  - as: cal
    create: Client
    name: acme
    values: { name: Acme, email: acme@example.com, address: 2 Mock Road, currency: EUR }
  - as: cal
    create: Invoice
    name: first
    values: &oneDay { client: $acme, lines: [{ product: $design }] }
  - { as: cal, create: Invoice, name: second, values: *oneDay }
  - { as: cal, do: issue, on: $first }

scenarios:
  a client's link opens one invoice:
    - { called: sendInvoice, to: [acme@example.com], text: /_/link# }
    - as: &client { link: client, of: $first }
      read: $first
      expect: { total: 123.00 }
      hidden: [age, createdBy]
      can: [pay]
    - { as: *client, read: $second, error: NOT_FOUND }
    - { as: *client, read: $acme, hidden: [email, invoices] }
    - { as: *client, read: $design, hidden: [price] }
    - { as: ada, create: CreditNote, name: note, values: { invoice: $first, reason: Too slow. } }
    - { as: *client, read: $note, error: NOT_FOUND }
    - { as: ada, do: issue, on: $note }
    - { as: *client, read: $note }
    - { wait: 366d }
    - { as: *client, read: $first, error: UNAUTHENTICATED }

  paying sends the client to the provider, whose notice counts once:
    - { as: *client, do: pay, on: $first, reply: { status: 500 }, error: NO_CHECKOUT }
    - { as: *client, do: pay, on: $first, reply: { body: { id: 1 } }, error: NO_CHECKOUT }
    - as: *client
      do: pay
      on: $first
      reply: { body: { url: "https://pay.example.com/1" } }
      expect: { state: sent }
    - { called: checkout, body: { invoice: INV-2026-0001, amount: 123.00, currency: EUR } }
    - { receive: /hooks/payments, body: { type: started, id: evt_0 } }
    - &notice
      receive: /hooks/payments
      body: { type: paid, id: evt_1, invoice: INV-2026-0001, amount: 123.00, currency: EUR }
    - *notice
    - { as: *client, read: $first, expect: { state: paid }, cannot: [pay] }
    - { as: *client, list: Payment, count: 1 }

  a notice that does not fit is refused:
    - receive: /hooks/payments
      body: { type: paid, id: evt_1, invoice: INV-2026-0001, amount: 123.01, currency: EUR }
      error: OVER_BALANCE
    - receive: /hooks/payments
      body: { type: paid, id: evt_2, invoice: INV-2026-0001, amount: 123.00, currency: USD }
      error: REQUIRED
    - { as: cal, list: Payment, count: 0 }
