# A component and a widget that use all of `ninefold/react`.
screens:
  /desk: { title: Desk, component: desk.tsx }
entities:
  Note:
    title: "{{ record.text }}"
    fields:
      text: { type: text, required: true }
      stars: { type: integer, default: 1, widget: stars.tsx }
lifecycles:
  Note:
    initial: private
    states: { private: {}, shared: { final: true } }
    transitions: { share: { from: private, to: shared } }
roles:
  writer:
    grants:
      - { entity: Note, can: [read, create, share], where: record.createdBy == user }
      - { entity: Note, can: [read], where: record.state == 'shared' }
