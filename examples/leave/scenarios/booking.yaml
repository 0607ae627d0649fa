# A Monday. Good Friday is 3 April and Easter Monday 6 April.
clock: 2026-03-02T09:00:00Z

people:
  eve: { roles: [employee], manager: $mia }
  oli: { roles: [employee], manager: $mia }
  mia: { roles: [manager] }
  hal: { roles: [hr] }

setup:
  - as: hal
    create: Allowance
    name: balance
    values: { employee: $eve, entitlement: 10 }
    expect: { year: 2026, remaining: 10 }
  - as: eve
    create: Request
    name: easter
    values: { firstDay: 2026-03-30, lastDay: 2026-04-10 }

scenarios:
  weekends and holidays are not counted:
    - { as: eve, read: $easter, expect: { number: LV-2026-001, days: 8 } }
    - as: eve
      create: Request
      values: { firstDay: 2026-04-03, lastDay: 2026-04-06 }
      error: NO_WORKING_TIME

  half days count as halves, but only on working days:
    - { as: eve, update: $easter, values: { startsAtNoon: true }, expect: { days: 7.5 } }
    - { as: eve, update: $easter, values: { endsAtNoon: true }, expect: { days: 7 } }
    - { as: eve, update: $easter, values: { lastDay: 2026-04-11 }, expect: { days: 7.5 } }
    - as: eve
      create: Request
      values: { firstDay: 2026-05-05, startsAtNoon: true, endsAtNoon: true }
      error: NO_WORKING_TIME

  the dates stay in order when only one changes:
    - { as: eve, update: $easter, values: { lastDay: 2026-03-27 }, error: ENDS_BEFORE_START }
    - { as: eve, update: $easter, values: { lastDay: 2026-07-01 }, error: TOO_LONG }

  approved leave begins and ends by itself:
    - { as: eve, do: submit, on: $easter, expect: { state: pending, allowance: $balance } }
    - { as: mia, do: approve, on: $easter, expect: { state: approved, decidedBy: $mia } }
    - { called: tellEmployee, times: 1 }
    - { wait: 28d }
    # Midnight in London, the day after the clocks went forward.
    - as: eve
      read: $easter
      expect: { state: onLeave, stateSince: 2026-03-30T00:00:00+01:00 }
      cannot: [cancel]
    - { wait: 11d }
    - { as: eve, read: $easter, expect: { state: onLeave } }
    - { wait: 1d }
    - { as: eve, read: $easter, expect: { state: taken } }
    - { as: eve, read: $balance, expect: { booked: 8, remaining: 2 } }

  a request that is still waiting holds its days:
    - { as: eve, do: submit, on: $easter }
    - { as: eve, create: Request, name: may, values: { firstDay: 2026-05-05, lastDay: 2026-05-07 } }
    - { as: eve, do: submit, on: $may, error: NOT_ENOUGH_DAYS }
    - { as: eve, update: $may, values: { lastDay: 2026-05-06 } }
    - { as: eve, do: submit, on: $may }
    - { as: eve, read: $balance, expect: { remaining: 0, requests: [$easter, $may] } }
    - { as: hal, update: $balance, values: { entitlement: 9.5 }, error: NOT_ENOUGH_DAYS }

  withdrawing, rejecting and cancelling give the days back:
    - { as: eve, do: submit, on: $easter }
    - { as: eve, do: withdraw, on: $easter }
    - { as: eve, read: $balance, expect: { remaining: 10 } }
    - { as: eve, do: submit, on: $easter }
    - { as: mia, do: reject, on: $easter, error: REQUIRED }
    - { as: mia, do: reject, on: $easter, input: { reason: Stocktake } }
    - as: eve
      create: Request
      name: again
      values: { firstDay: 2026-03-30, lastDay: 2026-04-10 }
    - { as: eve, do: submit, on: $again }
    - { as: mia, do: approve, on: $again }
    - { as: eve, do: cancel, on: $again }
    - { as: eve, read: $balance, expect: { remaining: 10 } }

  leave cannot overlap:
    - { as: eve, do: submit, on: $easter }
    - as: eve
      create: Request
      name: extra
      values: { kind: unpaid, firstDay: 2026-04-10, lastDay: 2026-04-13 }
    - { as: eve, do: submit, on: $extra, error: OVERLAP }
    - { as: eve, update: $extra, values: { firstDay: 2026-04-11 } }
    - { as: eve, do: submit, on: $extra }
    - { as: oli, create: Request, name: olis, values: { kind: unpaid, firstDay: 2026-04-10 } }
    - { as: oli, do: submit, on: $olis }

  a morning and an afternoon may share a day:
    - as: eve
      create: Request
      name: morning
      values: { firstDay: 2026-05-05, endsAtNoon: true }
    - { as: eve, create: Request, name: twin, values: { firstDay: 2026-05-05, endsAtNoon: true } }
    - as: eve
      create: Request
      name: afternoon
      values: { firstDay: 2026-05-05, startsAtNoon: true }
    - { as: eve, do: submit, on: $morning }
    - { as: eve, do: submit, on: $twin, error: OVERLAP }
    - { as: eve, do: submit, on: $afternoon }
    - { as: eve, read: $balance, expect: { booked: 1 } }

  annual leave needs an allowance and a date to come:
    - { as: oli, create: Request, name: day, values: { firstDay: 2026-05-05 } }
    - { as: oli, do: submit, on: $day, error: NO_ALLOWANCE }
    - { as: eve, update: $easter, values: { firstDay: 2026-02-27, lastDay: 2026-03-02 } }
    - { as: eve, do: submit, on: $easter, error: IN_THE_PAST }

  sick leave needs no approval, and colleagues do not learn why:
    - as: eve
      create: Request
      name: flu
      values: { kind: sick, firstDay: 2026-02-26, lastDay: 2026-02-27, note: Flu }
    - { as: oli, read: $flu, error: NOT_FOUND }
    - { as: eve, do: submit, on: $flu }
    - { called: askForDecision, times: 0 }
    - { called: tellManager, times: 1 }
    - { as: eve, read: $balance, expect: { remaining: 10 } }
    - { as: mia, read: $flu, expect: { state: taken, kind: sick }, hidden: [sickNote] }
    - as: oli
      read: $flu
      expect: { employee: $eve, lastDay: 2026-02-27 }
      hidden: [kind, note, sickNote, allowance, decidedBy]
      cannot: [comment]
    - { as: oli, list: Request, where: record.kind == 'sick', count: 0 }
    - { as: oli, read: $balance, error: NOT_FOUND }

  a manager sees the allowances of their own team:
    - { as: mia, read: $balance, expect: { remaining: 10 }, cannot: [update] }
    - { as: hal, update: $eve, values: { manager: $hal } }
    - { as: mia, read: $balance, error: NOT_FOUND }

  only sick leave takes a doctor's note:
    - as: eve
      update: $easter
      values: { sickNote: { name: note.pdf, text: "%PDF-1.4" } }
      error: READ_ONLY
    - as: eve
      update: $easter
      values: { kind: sick, sickNote: { name: note.pdf, text: "%PDF-1.4" } }

  sick leave that is known ahead waits for its first day:
    - { as: eve, update: $easter, values: { kind: sick } }
    - { as: eve, do: submit, on: $easter, expect: { state: approved } }
