people:
  max: { roles: [buyer, controller] }

scenarios:
  holding both roles does not let anyone vet their own supplier:
    - { as: max, create: Supplier, name: own, values: { name: Max Ltd, email: max@example.com } }
    - { as: max, do: vet, on: $own, error: OWN_SUPPLIER }
