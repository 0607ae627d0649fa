people:
  ann: { name: Ann Example, roles: [writer] }
  bob: { name: Bob Sample, roles: [writer] }
