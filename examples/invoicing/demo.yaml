# Invented people, clients and invoices. `ninefold dev` plays these steps so that the last ends now.
people:
  cal: { name: Cal Clerk, roles: [clerk] }
  bob: { name: Bob Bookkeeper, roles: [bookkeeper] }
  ada: { name: Ada Admin, roles: [admin] }

setup:
  - as: ada
    create: Product
    name: design
    values: { name: Design day, currency: EUR, price: 640 }
  - as: ada
    create: Product
    name: hosting
    values: { name: Hosting, currency: EUR, price: 49.90 }
  - as: ada
    create: Product
    name: guide
    values: { name: Printed guide, currency: EUR, price: 24.50, taxRate: 0.09 }
  - as: ada
    create: Product
    name: workshop
    values: { name: Workshop, currency: USD, price: 1800, taxRate: 0 }
  - as: ada
    create: Product
    name: support
    values: { name: Support hour, currency: USD, price: 95, taxRate: 0 }
  - as: ada
    create: Product
    name: audit
    values: { name: Site audit, currency: GBP, price: 950, taxRate: 0.2 }
  - as: cal
    create: Client
    name: bakery
    values:
      name: Sample Bakery
      email: bakery@example.com
      address: "2 Mock Road, Cork"
      currency: EUR
  - as: cal
    create: Client
    name: robots
    values:
      name: Fictional Robots
      email: robots@example.com
      address: "3 Made-up Avenue, Boston"
      currency: USD
  - as: cal
    create: Client
    name: books
    values:
      name: Placeholder Books
      email: books@example.com
      address: "4 Specimen Lane, Leeds"
      currency: GBP

  # One subscription has ended after its first invoice, and the other goes on.
  - as: cal
    create: Subscription
    name: trial
    values: { client: $robots, period: quarterly, lines: [{ product: $support, quantity: 10 }] }
  - { as: cal, do: end, on: $trial }
  - { as: cal, create: Subscription, values: { client: $bakery, lines: [{ product: $hosting }] } }

  # Paid by one transfer.
  - as: cal
    create: Invoice
    name: brand
    values:
      client: $bakery
      lines: [{ product: $design, quantity: 4 }, { product: $guide, quantity: 20 }]
  - as: cal
    create: Invoice
    name: menu
    values: { client: $bakery, lines: [{ product: $design }] }
  - { as: cal, do: issue, on: $brand }
  - { as: cal, do: issue, on: $menu }
  - { wait: 25d }
  - as: bob
    create: Remittance
    values:
      reference: BANK-1042
      currency: EUR
      amount: 4470.10
      parts: [{ invoice: $brand }, { invoice: $menu }]

  # Overdue by now.
  - as: cal
    create: Invoice
    name: review
    values: { client: $books, lines: [{ product: $audit }] }
  - { as: cal, do: issue, on: $review }
  - { wait: 45d }
  - { as: bob, comment: $review, text: They promise to pay this week. }

  # Partly paid, and partly credited.
  - as: cal
    create: Invoice
    name: training
    values:
      client: $robots
      lines: [{ product: $workshop, quantity: 2 }, { product: $support, quantity: 6 }]
  - { as: cal, do: issue, on: $training }
  - { wait: 6d }
  - { as: bob, create: Payment, values: { invoice: $training, amount: 2000 } }
  - as: bob
    create: CreditNote
    name: unused
    values:
      invoice: $training
      reason: Two hours were not used.
      lines: [{ product: $support, quantity: 2, price: 95, taxRate: 0 }]
  - { as: bob, do: issue, on: $unused }
  - { as: bob, create: CreditNote, values: { invoice: $review, reason: The audit is disputed. } }

  # Cancelled, sent, and still a draft.
  - as: cal
    create: Invoice
    name: twice
    values: { client: $books, lines: [{ product: $audit }] }
  - { as: cal, do: issue, on: $twice }
  - { as: bob, do: cancel, on: $twice }
  - as: cal
    create: Invoice
    name: shop
    values: { client: $bakery, lines: [{ product: $design, quantity: 2.5, price: 600 }] }
  - { as: cal, do: issue, on: $shop }
  - { as: cal, create: Invoice, values: { client: $robots, lines: [{ product: $workshop }] } }
