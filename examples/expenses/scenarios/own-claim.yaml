clock: 2026-03-02T09:00:00Z

people:
  mia: { roles: [manager], manager: $mia }

scenarios:
  someone who is their own manager cannot approve their own claim:
    - as: mia
      create: Claim
      name: taxi
      values: { purpose: Taxi, lines: [{ spentOn: 2026-02-27, category: travel, amount: 18 }] }
    - { as: mia, do: submit, on: $taxi }
    - { as: mia, do: approve, on: $taxi, error: OWN_CLAIM }
