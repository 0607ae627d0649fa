clock: 2026-03-02T09:00:00Z

people:
  eve: { roles: [employee] }
  oli: { roles: [employee] }
  amy: { roles: [approver] }
  art: { roles: [approver] }
  ava: { roles: [approver] }
  abe: { roles: [approver] }
  bea: { roles: [buyer] }
  ben: { roles: [buyer, accounts] }
  pat: { roles: [accounts] }
  con: { roles: [controller] }

setup:
  - as: con
    create: CostCentre
    name: lab
    values: { name: Laboratory, code: RD-100, approvers: [$amy, $art, $ava] }
  - { as: con, create: Budget, name: budget, values: { costCentre: $lab, amount: 12000 } }
  - { as: bea, create: Supplier, name: acme, values: { name: Acme, email: sales@example.com } }
  - { as: con, do: vet, on: $acme }
  - as: eve
    create: Order
    name: order
    values:
      purpose: Scales
      budget: $budget
      supplier: $acme
      lines: [{ item: Scale, quantity: 4, price: 1249.99 }, { item: Sticker, price: 0.04 }]
    expect: { number: PO-2026-0001, total: 5000.00, charge: 0 }

scenarios:
  an order of exactly the threshold needs one approver, and is paid once it has arrived:
    - { as: eve, do: submit, on: $order, expect: { state: pending, approvalsNeeded: 1 } }
    - { as: amy, do: approve, on: $order, expect: { state: approved, approvedBy: [$amy] } }
    - { called: askBuyers, times: 1 }
    - { as: bea, do: place, on: $order, input: { expectedOn: 2026-03-09 } }
    - { called: sendOrder, times: 1 }
    - { as: pat, read: $order, error: NOT_FOUND }
    - { as: eve, do: receive, on: $order, expect: { state: received, receivedBy: $eve } }
    - as: pat
      do: bookInvoice
      on: $order
      input: { invoiceNumber: "0042", amount: 4900 }
      expect: { state: payable }
    - { as: pat, do: pay, on: $order, input: { reference: TR-1 }, expect: { state: paid } }
    - { as: con, read: $budget, expect: { committed: 4900, remaining: 7100 } }

  a cent more needs a quote and two different approvers of the three:
    - { as: eve, update: $order, values: { lines: [{ item: Scale, price: 5000.01 }] } }
    - { as: eve, do: submit, on: $order, error: NO_QUOTE }
    - { as: eve, update: $order, values: { quote: files/quote.txt } }
    - { as: eve, do: submit, on: $order }
    - { as: amy, do: approve, on: $order, expect: { state: pending }, cannot: [approve] }
    - { as: abe, do: approve, on: $order, error: NOT_FOUND }
    - { as: ava, do: approve, on: $order, expect: { state: approved, approvedBy: [$amy, $ava] } }

  withdrawing an order forgets its approvals:
    - as: eve
      update: $order
      values: { lines: [{ item: Scale, price: 6000 }], quote: files/quote.txt }
    - { as: eve, do: submit, on: $order }
    - { as: amy, do: approve, on: $order }
    - { as: eve, update: $order, values: { purpose: A yacht }, error: WRONG_STATE }
    - { as: eve, do: withdraw, on: $order, expect: { state: draft, approvedBy: [] } }

  an approver's own order goes to the other two:
    - as: amy
      create: Order
      name: own
      values: { purpose: Desk, budget: $budget, supplier: $acme, lines: [{ item: Desk, price: 9 }] }
    - { as: amy, do: submit, on: $own }
    - { as: amy, do: approve, on: $own, error: OWN_ORDER }
    - {
        as: art,
        do: reject,
        on: $own,
        input: { reason: We have one. },
        expect: { state: rejected },
      }
    - { as: con, read: $budget, expect: { committed: 0 } }

  a draft is private, and an order is shown only to those who handle it:
    - { as: amy, list: Order, count: 0 }
    - { as: bea, list: Order, count: 0 }
    - { as: con, list: Order, count: 0 }
    - { as: eve, do: submit, on: $order }
    - { as: oli, list: Order, count: 0 }
    - { as: con, read: $order, cannot: [approve] }

  an order holds its money while it waits:
    - { as: con, update: $budget, values: { amount: 5100 } }
    - { as: eve, do: submit, on: $order }
    - as: oli
      create: Order
      name: other
      values:
        { purpose: Ink, budget: $budget, supplier: $acme, lines: [{ item: Ink, price: 100.01 }] }
    - { as: oli, do: submit, on: $other, error: OVER_BUDGET }
    - { as: oli, update: $other, values: { lines: [{ item: Ink, price: 100 }] } }
    - { as: oli, do: submit, on: $other }
    - { as: con, update: $budget, values: { amount: 5099.99 }, error: OVER_BUDGET }
    - {
        as: bea,
        do: cancel,
        on: $order,
        input: { reason: Sold out. },
        expect: { state: cancelled },
      }
    - { as: amy, read: $budget, expect: { remaining: 5000 } }

  an invoice beyond the tolerance waits for a controller:
    - { as: eve, do: submit, on: $order }
    - { as: amy, do: approve, on: $order }
    - { as: ben, do: place, on: $order, input: { expectedOn: 2026-03-09 } }
    - { as: eve, do: receive, on: $order }
    - as: ben
      do: bookInvoice
      on: $order
      input: { invoiceNumber: A1, amount: 5000 }
      error: SAME_PERSON
    - { as: pat, do: bookInvoice, on: $order, input: { invoiceNumber: A1, amount: 12000.01 } }
    - { called: askController, times: 1 }
    - { as: con, do: acceptInvoice, on: $order, error: OVER_BUDGET }
    - { as: con, do: returnInvoice, on: $order, expect: { state: received, invoiced: null } }
    - as: pat
      do: bookInvoice
      on: $order
      input: { invoiceNumber: A2, amount: 5100.01 }
      expect: { state: onHold }
    - { as: con, do: acceptInvoice, on: $order, expect: { state: payable, charge: 5100.01 } }

  approvers are reminded, and a late delivery is chased:
    - { as: eve, do: submit, on: $order }
    - { wait: 2d }
    - { called: askApprovers, times: 2 }
    - { as: amy, do: approve, on: $order }
    - { as: bea, do: place, on: $order, input: { expectedOn: 2026-03-05 } }
    - { wait: 1d }
    - { as: bea, read: $order, expect: { late: false } }
    - { wait: 1d }
    - { as: bea, read: $order, expect: { state: ordered, late: true } }
    - { called: reportLate, times: 1 }

  blocking a supplier cancels what has not been placed:
    - { as: eve, do: submit, on: $order }
    - { as: amy, do: approve, on: $order }
    - { as: con, do: block, on: $acme, expect: { state: blocked } }
    - { as: eve, read: $order, expect: { state: cancelled, reason: The supplier was blocked. } }

  a budget closes once nothing is under way, and then takes no orders:
    - { as: eve, do: submit, on: $order }
    - { as: con, do: close, on: $budget, error: ORDERS_UNDER_WAY }
    - { as: eve, do: withdraw, on: $order }
    - { as: con, do: close, on: $budget, expect: { state: closed } }
    - { as: eve, do: submit, on: $order, error: BUDGET_CLOSED }

  only a budget's own approvers and controllers see its figures:
    - {
        as: eve,
        read: $budget,
        expect: { _title: "Laboratory, 2026" },
        hidden: [amount, remaining],
      }
    - { as: abe, read: $budget, hidden: [amount, committed, remaining] }
    - { as: amy, read: $budget, expect: { amount: 12000 }, cannot: [update, close] }

  a cost centre has three approvers:
    - { as: eve, read: $lab, expect: { approvers: [$amy, $art, $ava] }, cannot: [update] }
    - { as: con, update: $lab, values: { approvers: [$amy, $art] }, error: THREE_APPROVERS }
    - { as: con, update: $lab, values: { approvers: [$amy, $art, $eve] }, error: NOT_AN_OPTION }

  a supplier is vetted by someone else before the first order:
    - { as: ben, create: Supplier, name: new, values: { name: Newco, email: new@example.com } }
    - { as: eve, update: $order, values: { supplier: $new } }
    - { as: eve, do: submit, on: $order, error: SUPPLIER_NOT_VETTED }
    - { as: con, do: vet, on: $new, expect: { state: active, vettedBy: $con } }
    - { as: ben, update: $new, values: { email: other@example.com }, error: WRONG_STATE }
    - { as: eve, do: submit, on: $order }
