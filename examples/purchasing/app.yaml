ninefold: 1

purpose:
  name: Purchasing
  summary: Staff order against a cost centre's budget, its approvers decide, and accounts pay for what arrived.
  audience: Everyone who buys for the company, budget holders, buyers and accounts
  locale: en-GB
  timezone: Europe/Berlin
  color: blue

screens:
  /orders:
    title: My orders
    table:
      entity: Order
      where: record.requester == user
      columns: [number, purpose, supplier, total, state]
      sort: -updatedAt
      filters: [state, budget]
      totals: [total]
  /orders/new:
    title: Request a purchase
    form:
      entity: Order
      fields: [purpose, budget, supplier, lines, quote]
      done: "{{ record.number }} is saved as a draft of {{ record.total }}. Submit it when you are ready."
  /orders/:id:
    record:
      entity: Order
      sections:
        Request: [purpose, requester, budget, supplier, lines, total, quote]
        Decision: [approvalsNeeded, approvedBy, reason]
        Delivery: [orderedBy, expectedOn, late, receivedBy]
        Payment: [invoiceNumber, invoiced, paymentReference, charge]
  /decisions:
    title: To decide
    for: [approver]
    table:
      entity: Order
      where: can('approve') && record.requester != user
      columns: [number, purpose, requester, budget, total, approvedBy]
      sort: stateSince
  /pipeline:
    title: Pipeline
    for: [approver, buyer, accounts, controller]
    board: { entity: Order, show: [supplier, total, expectedOn] }
  /deliveries:
    title: Deliveries
    calendar: { entity: Order, where: record.state == 'ordered', start: expectedOn }
  /budgets:
    title: Budgets
    for: [approver, controller]
    table:
      entity: Budget
      columns: [costCentre, year, amount, committed, remaining, state]
      sort: -year,costCentre
      filters: [costCentre, state]
  /suppliers:
    title: Suppliers
    for: [buyer, controller]
    board: { entity: Supplier, show: [email, createdBy] }
  /spending:
    title: Spending
    for: [controller]
    dashboard:
      - { title: Waiting for approval, entity: Order, where: record.state == 'pending' }
      - { title: Late deliveries, entity: Order, where: record.late }
      - title: Left in open budgets
        entity: Budget
        where: record.state == 'open'
        measure: sum(remaining)
      - { title: Committed by budget, entity: Order, measure: sum(charge), by: budget, chart: bar }
      - title: Paid per month
        entity: Order
        where: record.state == 'paid'
        measure: sum(invoiced)
        by: stateSince
        per: month
        chart: bar
  /policy:
    title: Purchasing policy
    for: [employee]
    page: |
      ## Who decides

      Each cost centre has three approvers. One of them is enough for a small order. A large one
      needs a quote and two of the three. Nobody approves their own order.

      ## Budgets

      An order holds its amount from the moment you submit it, so two orders can never spend the same
      money. Once it is invoiced, the invoice counts instead.

      ## Paying

      Whoever placed an order does not book its invoice. An invoice that is noticeably more than the
      order waits for a controller.

entities:
  CostCentre:
    fields:
      name: { type: text, required: true, max: 80 }
      code:
        {
          type: text,
          required: true,
          unique: true,
          pattern: "[A-Z]{2}-[0-9]{3}",
          help: As in EN-100.,
        }
      approvers: { type: refs, to: User, required: true, where: "'approver' in target.roles" }
      budgets: { type: related, from: Budget.costCentre }

  Budget:
    title: "{{ record.costCentre.name }}, {{ string(record.year) }}"
    unique: [[costCentre, year]]
    fields:
      costCentre: { type: ref, to: CostCentre, required: true }
      year: { type: integer, required: true, default: =year(today), min: 2000, max: 2999 }
      amount: { type: money, currency: EUR, required: true, min: 0 }
      orders: { type: related, from: Order.budget }
      committed: { type: money, currency: EUR, compute: "record.orders.map(o, o.charge).sum()" }
      remaining: { type: money, currency: EUR, compute: record.amount - record.committed }

  Supplier:
    fields:
      name: { type: text, required: true, unique: true }
      email: { type: email, required: true, help: Orders are sent here. }
      vettedBy: { type: ref, to: User, readonly: true }

  Order:
    label: Purchase order
    title: "{{ record.purpose }}"
    number: PO-{year}-{0000}
    unique: [[supplier, invoiceNumber]]
    fields:
      purpose: { type: text, required: true, max: 120 }
      requester: { type: ref, to: User, default: =user, readonly: true }
      budget: { type: ref, to: Budget, required: true, where: target.state == 'open' }
      supplier: { type: ref, to: Supplier, required: true, where: target.state != 'blocked' }
      lines:
        type: lines
        min: 1
        max: 100
        fields:
          item: { type: text, required: true }
          quantity: { type: integer, required: true, default: 1, min: 1, max: 100000 }
          price: { type: money, currency: EUR, required: true, min: 0.01 }
          amount: { type: money, currency: EUR, compute: line.quantity * line.price }
      total: { type: money, currency: EUR, compute: "record.lines.map(l, l.amount).sum()" }
      quote: { type: file, accept: [application/pdf, text/plain], help: A large order needs one. }
      approvalsNeeded: { type: integer, readonly: true }
      approvedBy: { type: refs, to: User, readonly: true }
      reason: { type: longtext, readonly: true }
      orderedBy: { type: ref, to: User, readonly: true }
      expectedOn: { type: date, readonly: true }
      late: { type: boolean, readonly: true }
      receivedBy: { type: ref, to: User, readonly: true }
      invoiceNumber: { type: text, readonly: true }
      invoiced: { type: money, currency: EUR, readonly: true }
      paymentReference: { type: text, readonly: true }
      charge:
        type: money
        currency: EUR
        label: Charged to the budget
        compute: >
          record.state in ['draft', 'rejected', 'cancelled'] ? 0
          : record.state in ['payable', 'paid'] ? record.invoiced : record.total

lifecycles:
  Budget:
    initial: open
    states:
      open: { editable: [amount], color: green }
      closed: { final: true, color: gray }
    transitions:
      close:
        from: open
        to: closed
        waits: false
        confirm: Nothing more can be charged to it. Close it?

  Supplier:
    initial: proposed
    states:
      proposed: { color: yellow }
      active: { editable: false, color: green }
      blocked: { color: red }
    transitions:
      vet: { from: [proposed, blocked], to: active, set: { vettedBy: =user } }
      block:
        from: active
        to: blocked
        confirm: Block this supplier, and cancel the orders that have not been placed yet?
        effects:
          - do: cancel
            on: =Order.filter(o, o.supplier == record && o.state in ['pending', 'approved'])
            input: { reason: The supplier was blocked. }

  Order:
    initial: draft
    states:
      draft: {}
      pending: { label: Waiting for approval, editable: false, color: yellow }
      approved: { editable: false, color: teal }
      ordered: { editable: false, color: blue }
      received: { editable: false, color: blue }
      onHold: { label: Invoice on hold, editable: false, color: red }
      payable: { editable: false, color: purple }
      paid: { final: true, color: green }
      rejected: { final: true, color: red }
      cancelled: { final: true, color: gray }
    transitions:
      submit:
        from: draft
        to: pending
        set:
          approvalsNeeded: "=record.total > LARGE_ORDER ? 2 : 1"
      withdraw: { from: pending, to: draft, set: { approvedBy: [], approvalsNeeded: null } }
      approve:
        from: pending
        when: "!(user in record.approvedBy)"
        set: { approvedBy: "=record.approvedBy + [user]" }
      release:
        from: pending
        to: approved
        auto: true
        when: record.approvedBy.size() >= record.approvalsNeeded
      reject:
        from: pending
        to: rejected
        input: &why
          reason: { type: longtext, required: true }
        set: { reason: =input.reason }
      remind: { from: pending, after: =REMINDER_AFTER }
      place:
        from: approved
        to: ordered
        input:
          expectedOn: { type: date, required: true, min: =today }
        set: { orderedBy: =user, expectedOn: =input.expectedOn }
      chase:
        from: ordered
        at: addDays(record.expectedOn, 1)
        set: { late: true }
      receive: { from: ordered, to: received, set: { receivedBy: =user, late: false } }
      bookInvoice:
        from: received
        to:
          - { when: record.invoiced > record.total * (1 + TOLERANCE), state: onHold }
          - { state: payable }
        input:
          invoiceNumber: { type: text, required: true }
          amount: { type: money, currency: EUR, required: true, min: 0.01 }
        set: { invoiceNumber: =input.invoiceNumber, invoiced: =input.amount }
      acceptInvoice: { from: onHold, to: payable }
      returnInvoice:
        from: onHold
        to: received
        set: { invoiceNumber: null, invoiced: null }
      pay:
        from: payable
        to: paid
        input:
          reference: { type: text, required: true }
        set: { paymentReference: =input.reference }
      cancel:
        from: [pending, approved, ordered]
        to: cancelled
        input: *why
        set: { reason: =input.reason, late: false }

rules:
  CostCentre:
    threeApprovers:
      check: record.approvers.size() == 3
      error: THREE_APPROVERS
      field: approvers
  Budget:
    withinBudget:
      check: record.remaining >= 0
      error: OVER_BUDGET
    nothingUnderWay:
      on: [close]
      check: record.orders.all(o, o.state in ['draft', 'paid', 'rejected', 'cancelled'])
      error: ORDERS_UNDER_WAY
    neverOverspent:
      never: record.committed > record.amount
  Supplier:
    secondPairOfEyes:
      on: [vet]
      check: user != record.createdBy
      error: OWN_SUPPLIER
    nobodyVetsTheirOwn:
      never: record.vettedBy == record.createdBy
  Order:
    budgetOpen:
      on: [submit]
      check: record.budget.state == 'open'
      error: BUDGET_CLOSED
      field: budget
    supplierVetted:
      on: [submit]
      check: record.supplier.state == 'active'
      error: SUPPLIER_NOT_VETTED
      field: supplier
    hasQuote:
      on: [submit]
      when: record.total > LARGE_ORDER
      check: record.quote != null
      error: NO_QUOTE
      field: quote
    notOwnOrder:
      on: [approve, acceptInvoice]
      check: user != record.requester
      error: OWN_ORDER
    buyerDoesNotBook:
      on: [bookInvoice]
      check: user != record.orderedBy
      error: SAME_PERSON
    nobodyApprovesTheirOwn:
      never: record.requester in record.approvedBy
    largeOrdersHaveTwoApprovers:
      never: >
        record.state in ['approved', 'ordered', 'received', 'onHold', 'payable', 'paid']
        && record.total > LARGE_ORDER && record.approvedBy.size() < 2
    nothingIsPaidUnreceived:
      never: record.state == 'paid' && record.receivedBy == null
    blockedSuppliersGetNoOrders:
      never: before.state == 'approved' && record.state == 'ordered' && record.supplier.state != 'active'

roles:
  employee:
    grants:
      - entity: Order
        can: [read, create, update, delete, comment, submit, withdraw, receive]
        where: record.requester == user
      # Enough to pick a budget, without its figures.
      - { entity: Budget, can: [read], fields: [costCentre, year], history: false }
      - { entity: CostCentre, can: [read] }
      - { entity: Supplier, can: [read] }
  approver:
    includes: [employee]
    grants:
      - entity: Order
        can: [read, comment, approve, reject]
        where: user in record.budget.costCentre.approvers && record.state != 'draft'
      - entity: Budget
        can: [read]
        where: user in record.costCentre.approvers
  buyer:
    includes: [employee]
    grants:
      - entity: Order
        can: [read, comment, place, cancel]
        where: record.state != 'draft'
      - { entity: Supplier, can: [create, update] }
  accounts:
    includes: [employee]
    grants:
      - entity: Order
        can: [read, comment, export, bookInvoice, pay]
        where: record.receivedBy != null
  controller:
    includes: [employee]
    grants:
      - entity: Order
        can: [read, comment, export, acceptInvoice, returnInvoice]
        where: record.state != 'draft'
      - { entity: CostCentre, can: [create, update] }
      - { entity: Budget, can: [read, create, update, close] }
      - { entity: Supplier, can: [vet, block] }

calls:
  askApprovers:
    on: [Order.submit, Order.remind]
    notify:
      to: =record.budget.costCentre.approvers.filter(a, a != record.requester && !(a in record.approvedBy))
      subject: "{{ record.number }} is waiting for you"
      text: "{{ record.requester.name }} asks for {{ record.total }}: {{ record.purpose }}."
  tellRequester:
    on: [Order.release, Order.reject, Order.cancel]
    notify:
      to: =record.requester
      subject: "{{ record.number }}: {{ record.state }}"
      text: "{{ record.purpose }}. {{ record.reason }}"
  askBuyers:
    on: [Order.release]
    notify:
      to: { role: buyer }
      subject: "{{ record.number }} is ready to be placed with {{ record.supplier.name }}"
  sendOrder:
    on: [Order.place]
    notify:
      to: =record.supplier.email
      subject: "Purchase order {{ record.number }}"
      text: >
        Please deliver by {{ record.expectedOn }}, for {{ record.total }} in all:
        {{ record.lines.map(l, string(l.quantity) + ' × ' + l.item).join(', ') }}.
  reportLate:
    on: [Order.chase]
    notify:
      to: [=record.orderedBy, =record.requester]
      subject: "{{ record.number }} has not arrived"
  askController:
    on: [Order.bookInvoice]
    when: record.state == 'onHold'
    notify:
      to: { role: controller }
      subject: "{{ record.number }} was invoiced at {{ record.invoiced }}, not {{ record.total }}"

errors:
  THREE_APPROVERS: { message: A cost centre has exactly three approvers. }
  OVER_BUDGET:
    status: 409
    message: That is more than the budget has left.
    help: Orders that wait for approval count too. A controller can raise the budget.
  ORDERS_UNDER_WAY: { status: 409, message: Some orders on this budget are still under way. }
  BUDGET_CLOSED: { status: 409, message: This budget is closed. Pick another. }
  SUPPLIER_NOT_VETTED: { message: A controller has to vet this supplier first. }
  NO_QUOTE: { message: "Attach a quote to an order above {{ LARGE_ORDER }}." }
  OWN_ORDER: { status: 403, message: Someone else has to decide on your own order. }
  OWN_SUPPLIER: { status: 403, message: Someone else has to vet a supplier that you proposed. }
  SAME_PERSON: { status: 403, message: Whoever placed an order does not book its invoice. }

constants:
  LARGE_ORDER:
    { type: money, value: 5000.00, help: Above this an order needs a quote and two approvers. }
  TOLERANCE:
    { value: 0.02, help: An invoice may exceed its order by this share without a controller. }
  REMINDER_AFTER: { type: duration, value: 2d }
