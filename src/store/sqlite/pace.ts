/** The driver cannot interrupt a query, so every 64th row asks whether to go on. */
export const pace = (alias: string) =>
  `CASE WHEN ${alias}._rowid_ & 63 THEN TRUE ELSE nf_pace() END`;
