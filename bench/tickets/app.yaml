purpose: { name: Tickets }
screens:
  /tickets:
    table: { entity: Ticket, sort: -createdAt, filters: [status] }
entities:
  Ticket:
    fields:
      title: { type: text, required: true }
      body: longtext
      priority: { type: integer, min: 1, max: 4 }
      status: { type: choice, options: [open, pending, solved, closed], default: open }
      requester: { type: ref, to: User, default: =user, readonly: true }
roles:
  requester:
    grants:
      - { entity: Ticket, can: [read, create, update], where: record.requester == user }
constants: { REQUESTS_PER_MINUTE: 0 }
