people:
  max: { name: Max Example, roles: [mechanic, admin] }
  una: { name: Una Sample, roles: [mechanic] }

setup:
  - {
      as: max,
      create: Customer,
      name: acme,
      values: { name: Acme, email: hello@example.com, website: "https://example.com" },
    }
  - { as: max, create: Customer, name: birch, values: { name: Birch & Co } }
  - { as: max, create: Customer, values: { name: Bygone, active: false } }
  - as: max
    create: Job
    name: gate
    values:
      summary: Mend the gate
      customer: $acme
      notes: The **left** hinge is loose.
      due: 2026-01-31
      until: 2026-02-03
      visit: 2026-07-01T08:30:00Z
      effort: 2h30m
      price: 120.50
      weight: 12.5
      priority: high
      tags: [wood, metal]
      helpers: [$una]
      parts:
        - { part: Hinge, quantity: 2, cost: 4.25 }
  - {
      as: max,
      create: Job,
      name: chair,
      values:
        { summary: Glue a chair, customer: $birch, due: 2026-01-12, price: 30, priority: low },
    }
  - { as: una, create: Job, values: { summary: Look at a clock, customer: $acme, due: 2026-04-02 } }
  - { as: max, do: start, on: $chair }
