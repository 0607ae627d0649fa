people:
  una: { name: Una Sample, roles: [clerk] }
setup:
  - { as: una, create: Customer, name: acme, values: { name: Acme } }
  - { as: una, create: Invoice, values: { customer: $acme, dueOn: 2099-01-31 } }
  - { as: una, create: Invoice, values: { customer: $acme } }
