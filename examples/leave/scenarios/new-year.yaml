clock: 2026-09-28T09:00:00Z

people:
  eve: { roles: [employee], manager: $mia }
  mia: { roles: [manager] }
  hal: { roles: [hr] }
  ada: { roles: [admin] }

setup:
  - { as: hal, create: Allowance, name: balance, values: { employee: $eve } }

scenarios:
  a person has one allowance a year:
    - { as: hal, create: Allowance, values: { employee: $eve }, error: DUPLICATE }
    - { as: hal, create: Allowance, values: { employee: $eve, year: 2027, entitlement: 30 } }
    - { wait: 7d }
    - { as: eve, list: Allowance, count: 2 }
    - { as: eve, list: Allowance, where: record.year == 2027 && record.entitlement == 30, count: 1 }

  someone who has left gets no new allowance:
    - { as: ada, update: $eve, values: { active: false } }
    - { wait: 7d }
    - { as: hal, list: Allowance, count: 1 }

  leave over New Year is taken from both years:
    - as: eve
      create: Request
      name: winter
      values: { firstDay: 2026-12-24, lastDay: 2027-01-05, endsAtNoon: true }
      expect: { days: 5.5, daysNextYear: 1.5 }
    - { as: eve, do: submit, on: $winter, error: NO_ALLOWANCE }
    - { wait: 3d }
    - { as: eve, do: submit, on: $winter }
    - { as: eve, read: $balance, expect: { remaining: 21 } }
    - { as: eve, list: Allowance, where: record.year == 2027 && record.remaining == 23.5, count: 1 }

  at most five days are carried over:
    - { wait: 108d }
    - { as: eve, read: $balance, expect: { state: open } }
    - { wait: 1d }
    - { as: hal, read: $balance, expect: { state: closed }, cannot: [update] }
    - { as: eve, list: Allowance, where: record.year == 2027 && record.remaining == 30, count: 1 }

  a year closes only once its requests are decided:
    - as: eve
      create: Request
      name: autumn
      values: { firstDay: 2026-11-02, lastDay: 2026-12-01 }
    - { as: eve, do: submit, on: $autumn, expect: { days: 22 } }
    - { wait: 110d }
    - { as: eve, read: $balance, expect: { state: open } }
    - { as: mia, do: approve, on: $autumn }
    - { wait: 1h }
    - { as: eve, read: $balance, expect: { state: closed } }
    - { as: eve, list: Allowance, where: record.year == 2027 && record.carriedOver == 3, count: 1 }
