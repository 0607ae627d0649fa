# Invented people and leave. `ninefold dev` plays these steps so that the last ends now.
people:
  eve: { name: Eve Example, roles: [employee], manager: $mia }
  oli: { name: Oli Sample, roles: [employee], manager: $mia }
  tom: { name: Tom Tester, roles: [employee], manager: $sam }
  mia: { name: Mia Mockup, roles: [manager], manager: $hal, standIn: $sam }
  sam: { name: Sam Specimen, roles: [manager], manager: $hal, standIn: $mia }
  hal: { name: Hal Hypothetical, roles: [hr, manager] }
  ada: { name: Ada Admin, roles: [admin, employee], manager: $sam }

setup:
  # An allowance closes in the January after its year, so the demo starts more than a year ago.
  - { as: hal, create: Allowance, values: { employee: $eve } }
  - { as: hal, create: Allowance, values: { employee: $mia, entitlement: 28 } }
  - { wait: 340d }
  - { as: hal, create: Allowance, values: { employee: $oli, entitlement: 22.5 } }
  - { as: hal, create: Allowance, values: { employee: $tom } }
  - { as: hal, create: Allowance, values: { employee: $sam, entitlement: 28 } }
  - { as: hal, create: Allowance, values: { employee: $ada } }
  - { as: hal, create: Allowance, values: { employee: $hal } }

  # Leave that has been taken by now.
  - as: eve
    create: Request
    name: hiking
    values:
      firstDay: =addBusinessDays(today, 8)
      lastDay: =addBusinessDays(today, 12)
      note: Walking in the Lakes.
  - { as: eve, do: submit, on: $hiking }
  - { as: mia, do: approve, on: $hiking }
  - as: tom
    create: Request
    name: move
    values:
      firstDay: =addBusinessDays(today, 15)
      lastDay: =addBusinessDays(today, 17)
      endsAtNoon: true
      note: Moving house.
  - { as: tom, do: submit, on: $move }
  - { as: sam, do: approve, on: $move }
  - { wait: 35d }
  - as: oli
    create: Request
    name: flu
    values:
      kind: sick
      firstDay: =addBusinessDays(today, -3)
      lastDay: =addBusinessDays(today, -1)
  - { as: oli, do: submit, on: $flu }

  # Mia is away now.
  - as: mia
    create: Request
    name: island
    values:
      firstDay: =addDays(today, 16)
      lastDay: =addDays(today, 26)
  - { as: mia, do: submit, on: $island }
  - { as: hal, do: approve, on: $island }

  - as: oli
    create: Request
    name: festival
    values:
      firstDay: =addBusinessDays(today, 20)
      lastDay: =addBusinessDays(today, 24)
  - { as: oli, do: submit, on: $festival }
  - { wait: 1d }
  - as: mia
    do: reject
    on: $festival
    input: { reason: That is the week of the stocktake. Would the one after do? }
  - as: ada
    create: Request
    name: wedding
    values:
      firstDay: =addBusinessDays(today, 18)
      lastDay: =addBusinessDays(today, 19)
  - { as: ada, do: submit, on: $wedding }
  - { as: sam, do: approve, on: $wedding }
  - { wait: 6d }
  - { as: ada, comment: $wedding, text: The wedding has been put off until next summer. }
  - { as: ada, do: cancel, on: $wedding }

  # Nobody has decided on this one in time.
  - as: tom
    create: Request
    name: course
    values:
      kind: unpaid
      firstDay: =addBusinessDays(today, 25)
      lastDay: =addBusinessDays(today, 29)
      note: A boat-building course.
  - { as: tom, do: submit, on: $course }
  - { wait: 11d }

  # Sam stands in for Mia.
  - as: oli
    create: Request
    name: coast
    values:
      firstDay: =addBusinessDays(today, 14)
      lastDay: =addBusinessDays(today, 18)
  - { as: oli, do: submit, on: $coast }
  - { as: oli, comment: $coast, text: "The week after the stocktake, as Mia suggested." }
  - { as: sam, comment: $coast, text: She left me a note about it. Enjoy! }
  - { as: sam, do: approve, on: $coast }
  - { wait: 1d }
  - as: eve
    create: Request
    name: dentist
    values:
      firstDay: =addBusinessDays(today, 4)
      startsAtNoon: true
      note: Dentist.
  - { as: eve, do: submit, on: $dentist }
  - as: eve
    create: Request
    values:
      firstDay: =addBusinessDays(today, 30)
      lastDay: =addBusinessDays(today, 36)
      note: Depends on the flights.
