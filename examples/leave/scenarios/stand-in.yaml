# A Thursday.
clock: 2026-03-05T09:00:00Z

people:
  eve: { roles: [employee], manager: $mia }
  mia: { roles: [manager], manager: $hal, standIn: $sam }
  sam: { roles: [manager], manager: $mia, standIn: $mia }
  hal: { roles: [hr] }

setup:
  - { as: eve, create: Request, name: trip, values: { kind: unpaid, firstDay: 2026-06-01 } }
  - { as: eve, do: submit, on: $trip }

scenarios:
  the stand-in decides while the manager is on leave:
    - { as: sam, read: $trip, error: NOT_FOUND }
    - { as: mia, create: Request, name: away, values: { kind: unpaid, firstDay: 2026-03-06 } }
    - { as: mia, do: submit, on: $away }
    - { as: hal, do: approve, on: $away }
    - { as: sam, read: $trip, error: NOT_FOUND }
    - { wait: 1d }
    - { as: sam, do: approve, on: $trip, expect: { state: approved, decidedBy: $sam } }

  the stand-in steps back when the manager returns:
    - { as: mia, create: Request, name: away, values: { kind: sick, firstDay: 2026-03-05 } }
    - { as: mia, do: submit, on: $away }
    - { as: sam, read: $trip, can: [approve, reject] }
    - { wait: 1d }
    - { as: sam, do: approve, on: $trip, error: NOT_FOUND }

  the stand-in may decide after three working days:
    - { wait: 4d23h }
    - { as: sam, read: $trip, error: NOT_FOUND }
    - { called: askForDecision, times: 1 }
    - { wait: 1h }
    - { as: sam, read: $trip, expect: { overdue: true }, can: [approve] }
    - { wait: 20d }
    - { called: askForDecision, times: 2 }

  a stand-in never decides on their own leave:
    - { as: sam, create: Request, name: own, values: { kind: unpaid, firstDay: 2026-06-01 } }
    - { as: sam, do: submit, on: $own }
    - { wait: 7d }
    - { as: sam, do: approve, on: $own, error: OWN_REQUEST }

  a manager picks another manager as their stand-in:
    - { as: mia, update: $mia, values: { standIn: $eve }, error: INVALID }
    - { as: mia, update: $mia, values: { standIn: $mia }, error: INVALID }
    - { as: mia, update: $sam, values: { standIn: null }, error: FORBIDDEN }
    - { as: mia, update: $mia, values: { manager: $sam }, error: FORBIDDEN }
    - { as: mia, update: $mia, values: { standIn: null }, expect: { standIn: null } }
