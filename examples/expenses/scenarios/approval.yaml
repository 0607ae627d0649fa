clock: 2026-03-02T09:00:00Z

people:
  mia: { roles: [manager, finance] }
  fay: { roles: [finance], manager: $mia }
  eve: { roles: [employee], manager: $mia }
  oli: { roles: [employee] }

setup:
  - as: eve
    create: Claim
    name: trip
    values:
      purpose: Client visit
      lines:
        - { spentOn: 2026-02-27, category: travel, amount: 0.10 }
        - { spentOn: 2026-02-27, category: meals, amount: 0.20 }
    expect: { number: EXP-2026-0001, state: draft, total: 0.30, claimant: $eve }

scenarios:
  a small claim is paid after one approval:
    - { as: eve, do: submit, on: $trip, expect: { state: submitted } }
    - { as: mia, do: approve, on: $trip, expect: { state: approved, approvedBy: $mia } }
    - { reply: payout, status: 201, body: { id: PAY-7 } }
    - {
        as: eve,
        read: $trip,
        expect: { state: paid, paymentReference: PAY-7 },
        hidden: [auditNote],
      }

  a large claim needs two different people:
    - as: eve
      update: $trip
      values: { lines: [{ spentOn: 2026-02-27, category: lodging, amount: 1000.01 }] }
    - { as: eve, do: submit, on: $trip }
    - { as: mia, do: approve, on: $trip, expect: { state: financeReview } }
    - { called: payout, times: 0 }
    - { as: mia, do: countersign, on: $trip, error: SAME_APPROVER }
    - { as: fay, do: countersign, on: $trip, expect: { state: approved } }
    - { called: payout, times: 1 }

  finance pays by hand only after the payout failed:
    - { as: eve, do: submit, on: $trip }
    - { as: mia, do: approve, on: $trip }
    - { as: fay, do: payByHand, on: $trip, input: { reference: CHQ-1 }, error: WRONG_STATE }
    - { reply: payout, status: 400 }
    - { as: fay, do: payByHand, on: $trip, input: { reference: CHQ-1 }, expect: { state: paid } }

  a submitted claim is locked and private:
    - { as: mia, read: $trip, error: NOT_FOUND }
    - { as: eve, do: submit, on: $trip }
    - { as: eve, update: $trip, values: { purpose: Holiday }, error: WRONG_STATE }
    - { as: eve, do: approve, on: $trip, error: FORBIDDEN }
    - { as: oli, list: Claim, count: 0 }
    - { as: mia, read: $trip, can: [approve, sendBack], cannot: [pay, delete] }

  the manager is reminded once:
    - { as: eve, do: submit, on: $trip }
    - { wait: 2d }
    - { called: askManager, times: 1 }
    - { wait: 30d }
    - { called: askManager, times: 2 }

  a claimant is told why a claim was sent back:
    - { as: eve, do: submit, on: $trip }
    - { as: mia, do: sendBack, on: $trip, input: { reason: The receipt is missing. } }
    - { called: tellClaimant, to: [$eve], text: The receipt is missing. }

  finance settles a claim whose payout reply could not be applied:
    - { as: eve, do: submit, on: $trip }
    - { as: mia, do: approve, on: $trip }
    - { reply: payout, body: { status: paid } }
    - { as: eve, read: $trip, expect: { state: approved }, cannot: [recordPayout] }
    - { as: fay, do: recordPayout, on: $trip, input: { reference: PAY-9 }, expect: { state: paid } }

  a meal over the cap is refused:
    - as: eve
      update: $trip
      values: { lines: [{ spentOn: 2026-02-27, category: meals, amount: 60.01 }] }
      error: MEAL_OVER_CAP
    - { as: eve, read: $trip, expect: { total: 0.30, version: 1 } }
