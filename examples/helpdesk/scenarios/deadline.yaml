# Friday, 15:00 in New York. The clocks go forward on Sunday.
clock: 2026-03-06T15:00:00-05:00

people:
  cal: { roles: [customer] }
  abe: { roles: [agent] }
  lea: { roles: [lead] }

setup:
  - as: cal
    create: Ticket
    name: ticket
    values: { subject: No export, description: The button does nothing. }
  - { as: abe, do: take, on: $ticket, expect: { state: open, assignee: $abe } }

scenarios:
  the deadline counts working hours and follows the priority:
    - { as: abe, read: $ticket, expect: { dueAt: 2026-03-10T15:00:00-04:00 } }
    - as: abe
      update: $ticket
      values: { priority: urgent }
      expect: { dueAt: 2026-03-09T11:00:00-04:00 }
    - as: abe
      update: $ticket
      values: { priority: low }
      expect: { dueAt: 2026-03-13T15:00:00-04:00 }

  a holiday does not count:
    # The Friday before Memorial Day, 16:00.
    - { wait: 77d }
    - as: abe
      create: Ticket
      values: { customer: $cal, priority: urgent, subject: Down, description: Nothing loads. }
      expect: { createdAt: 2026-05-22T16:00:00-04:00, dueAt: 2026-05-26T12:00:00-04:00 }

  a missed deadline escalates once:
    - { wait: 3d22h59m }
    - { as: abe, read: $ticket, expect: { state: open } }
    - { wait: 1m }
    - { as: abe, read: $ticket, expect: { state: escalated, missedDeadline: true } }
    - { wait: 30d }
    - { called: raiseAlarm, times: 1 }

  raising the priority can make a ticket overdue at once:
    - { wait: 3d }
    - { as: abe, update: $ticket, values: { priority: urgent } }
    - { as: lea, read: $ticket, expect: { state: escalated } }

  the clock stops while the customer is asked:
    - { wait: 90m }
    - as: abe
      do: askCustomer
      on: $ticket
      input: { question: Which browser? }
      expect: { state: waiting, timeUsed: 1h30m, dueAt: null }
    # Friday, 11:00.
    - { wait: 6d17h30m }
    - { as: abe, create: Reply, values: { ticket: $ticket, text: Any news? } }
    - { as: abe, read: $ticket, expect: { state: waiting } }
    - { as: cal, create: Reply, values: { ticket: $ticket, text: Firefox. } }
    # 14 and a half hours are left: six today, eight on Monday and the rest on Tuesday.
    - { as: abe, read: $ticket, expect: { state: open, dueAt: 2026-03-17T09:30:00-04:00 } }
    - { called: raiseAlarm, times: 0 }

  an earlier reply does not answer a new question:
    - { as: cal, create: Reply, values: { ticket: $ticket, text: It is urgent. } }
    - as: abe
      do: askCustomer
      on: $ticket
      input: { question: Which browser? }
      expect: { state: waiting }

  a pause does not undo an escalation:
    - { wait: 5d }
    - { as: abe, do: askCustomer, on: $ticket, input: { question: Is it still broken? } }
    - { as: abe, do: resume, on: $ticket, expect: { state: escalated } }
    - { called: raiseAlarm, times: 1 }

  silence solves a ticket, and more silence closes it:
    - { as: abe, do: askCustomer, on: $ticket, input: { question: Which browser? } }
    - { wait: 13d }
    - { as: cal, read: $ticket, expect: { state: waiting } }
    - { wait: 1d }
    - { as: cal, read: $ticket, expect: { state: solved } }
    - { wait: 7d }
    - { as: abe, read: $ticket, expect: { state: closed, missedDeadline: false } }
    - { as: cal, create: Reply, values: { ticket: $ticket, text: Firefox. }, error: TICKET_CLOSED }

  a reply opens a solved ticket again:
    - { as: abe, do: solve, on: $ticket, input: { solution: Try again now. } }
    - { wait: 2d }
    - { as: cal, create: Reply, values: { ticket: $ticket, text: Still nothing. } }
    - { as: abe, read: $ticket, expect: { state: open, dueAt: 2026-03-10T17:00:00-04:00 } }
    - { as: abe, do: solve, on: $ticket, input: { solution: Fixed for good. } }
    - { as: cal, do: rate, on: $ticket, input: { rating: 6 }, error: OUT_OF_RANGE }
    - { as: cal, do: rate, on: $ticket, input: { rating: 4 }, expect: { state: closed, rating: 4 } }
