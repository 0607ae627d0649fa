import { evaluate } from '../../../src/core/expression/evaluate.ts';

// Who may do what, written down from docs/language.md with loops over rows in memory.
// Of the product it uses the model and the evaluator, and nothing else. In particular it takes each
// `where` as it was written, and works out memberships and denials by itself.

const named = (items, name) => items.find((item) => item.name === name);

const asWritten = (part) => ({ ...part, where: (part.member ?? part.link ?? part).where });

export const isWritable = ({ readonly, compute, type }) =>
  !readonly && !compute && type !== 'related';

/** `tables` holds the rows of each entity by its name. `person` is a row of User, or null. `link` is `{ role, record }`. */
export class Reference {
  constructor({ model, constants }, tables, time, person, link) {
    Object.assign(this, { model, tables, time, person, link });
    this.world = {
      calendar: model.purpose,
      origin: '',
      constants,
      records: (entity) => tables[entity].map(({ id }) => id),
      field: (entity, record, name) => this.#fieldOf(entity, record.id ?? record, name),
    };
  }

  #row(entity, id) {
    return this.tables[entity].find((row) => row.id === id);
  }

  #withIncluded(roles) {
    return roles.flatMap((role) => [role, ...named(this.model.roles, role).includes]);
  }

  #fieldOf(entity, id, name) {
    const field = named(named(this.model.entities, entity).fields, name);
    if (field.type === 'related') {
      const pointing = this.tables[field.to].filter((row) => [row[field.from]].flat().includes(id));
      return pointing.map((row) => row.id);
    }
    if (field.virtual) return this.#value(field.compute, id);
    const value = this.#row(entity, id)[name];
    return entity === 'User' && name === 'roles' ? this.#withIncluded(value) : value;
  }

  #value({ root, source }, record) {
    const [user, linked] = [this.person?.id ?? null, this.link?.record ?? null];
    const variables = { ...this.time, record, before: null, user, linked };
    const value = evaluate(root, variables, this.world);
    if (value === undefined) throw new Error(`The reference cannot evaluate ${source}`);
    return value;
  }

  /** The id of the organisation that a record is, or is within. */
  #organisationOf(entity, row) {
    let [{ fields, within }, found] = [entity, row.isNew ? row : this.#row(entity.name, row.id)];
    for (const name of within?.path ?? []) {
      const { to } = named(fields, name);
      [{ fields }, found] = [named(this.model.entities, to), this.#row(to, found?.[name])];
    }
    return found?.id;
  }

  /** Every `{ person, role, organisation }` that a record of some `heldThrough` entity gives. */
  get #memberships() {
    this.memberships ??= this.model.roles.flatMap(({ name, heldThrough }) => {
      if (!heldThrough) return [];
      const { entity, person, where } = heldThrough;
      return this.tables[entity]
        .filter((row) => !where || this.#value(where, row.id) === true)
        .flatMap((row) => {
          const organisation = this.#organisationOf(named(this.model.entities, entity), row);
          return this.#withIncluded([name]).map((role) => ({
            person: row[person],
            role,
            organisation,
          }));
        });
    });
    return this.memberships;
  }

  /** The person's roles. One that is held through a record has the ids that it is held `within`. */
  #ownRoles() {
    const { model, person, link } = this;
    if (link) return [named(model.roles, link.role)];
    const assigned = this.#withIncluded(person?.roles ?? []).map((name) =>
      named(model.roles, name),
    );
    const held = model.roles.map((role) => ({
      ...role,
      external: true,
      within: this.#memberships
        .filter((it) => person && it.person === person.id && it.role === role.name)
        .map((it) => it.organisation),
    }));
    return [...assigned, ...held.filter(({ within }) => within.length > 0)];
  }

  #openRoles() {
    return this.#withIncluded(['public']).map((name) => named(this.model.roles, name));
  }

  #denials(entity, action) {
    return [...this.#ownRoles(), ...this.#openRoles()]
      .flatMap(({ denies = [], within }) => denies.map((it) => ({ ...asWritten(it), within })))
      .filter((denial) => denial.entity === entity.name && denial.can.includes(action));
  }

  /** Whether a grant or a denial is about this record. */
  #reaches({ within, where, byLink }, entity, row) {
    if (byLink?.entity === entity.name && row.id !== this.link.record) return false;
    const organisations = () =>
      entity.name === 'User'
        ? this.#memberships.filter((it) => it.person === row.id).map((it) => it.organisation)
        : [this.#organisationOf(entity, row)];
    if (within && !organisations().some((id) => within.includes(id))) return false;
    return !where || this.#value(where, row.isNew ? row : row.id) === true;
  }

  #grants() {
    const { model, person } = this;
    const [own, open] = [this.#ownRoles(), this.#openRoles()];
    const held = (roles, byDefault) =>
      roles.flatMap(({ grants, within, byLink }) =>
        grants.map((grant) => ({
          ...asWritten(grant),
          within,
          byLink,
          hasNoPast: !(grant.history ?? byDefault),
        })),
      );
    const grants = [...held(own, !this.link), ...held(open, false)];
    if (!person) return grants.filter(({ where }) => !/\buser\b/.test(where?.source ?? ''));
    const only = own.some((role) => !role.external) ? undefined : person.id;
    grants.push({ entity: 'User', can: ['read'], fields: ['name'], only });
    if (own.some((role) => role.name === 'admin')) {
      const fields = named(model.entities, 'User')
        .fields.filter((field) => !field.virtual && field.type !== 'related')
        .map((field) => field.name);
      const can = ['read', 'create', 'update', 'import'];
      grants.push({ entity: 'User', can, fields, administers: true });
    }
    return grants;
  }

  /** On some record or other. */
  has(entity, action) {
    if (this.#denials(entity, action).some(({ where, within }) => !where && !within)) return false;
    return this.#grants().some(
      (grant) => grant.entity === entity.name && grant.can.includes(action),
    );
  }

  /** Without a field: on the record at all. */
  #granted(entity, row, action, field) {
    const isReading = ['read', 'export', 'history'].includes(action);
    const covers = (grant) => {
      if (!field || (isReading && ['id', 'version', 'state'].includes(field))) return true;
      if (!isReading && entity.name === 'User' && ['roles', 'email', 'active'].includes(field))
        return grant.administers;
      return !grant.fields || grant.fields.includes(field);
    };
    const asked = action === 'history' ? 'read' : action;
    if (this.#denials(entity, asked).some((denial) => this.#reaches(denial, entity, row)))
      return false;
    return this.#grants().some(
      (grant) =>
        grant.entity === entity.name &&
        grant.can.includes(asked) &&
        !(action === 'history' && grant.hasNoPast) &&
        covers(grant) &&
        (!grant.only || grant.only === row.id) &&
        this.#reaches(grant, entity, row),
    );
  }

  /** The fields that are shown by `read`, `export` or `history`; none if the record is not. */
  shown(entity, row, action = 'read') {
    return entity.fields
      .map(({ name }) => name)
      .filter((name) => ['read', action].every((it) => this.#granted(entity, row, it, name)));
  }

  /** `permitted`, or the code of the refusal. An update is of one field. */
  verdict(entity, row, action, field) {
    if (!this.#granted(entity, row, 'read')) return 'NOT_FOUND';
    if (!this.#granted(entity, row, action, field)) return 'FORBIDDEN';
    const { states = [], transitions = [] } = entity.lifecycle ?? {};
    const editable = named(states, row.state)?.editable ?? true;
    const transition = named(transitions, action);
    let isOpen = true;
    if (action === 'delete') isOpen = editable === true;
    if (action === 'update') isOpen = Array.isArray(editable) ? editable.includes(field) : editable;
    if (transition) {
      const { from, when } = transition;
      isOpen =
        (states.length === 0 || from.includes(row.state)) &&
        (!when || this.#value(when, row.id) === true);
    }
    return isOpen ? 'permitted' : 'WRONG_STATE';
  }

  /** A record's `_can`. */
  can(entity, row) {
    const permits = (action, field) => this.verdict(entity, row, action, field) === 'permitted';
    const transitions = entity.lifecycle?.transitions.map(({ name }) => name) ?? [];
    return [
      ...(entity.fields.filter(isWritable).some(({ name }) => permits('update', name))
        ? ['update']
        : []),
      ...['delete', 'comment', ...transitions].filter((action) => permits(action)),
    ];
  }

  /** For a new record that takes the fields `given` from `template`. */
  creation(entity, template, given, actions) {
    const state = entity.lifecycle?.initial.at(-1)?.state;
    const row = { isNew: true, id: 'new', state, createdBy: this.person?.id ?? null };
    for (const { name, type, to } of entity.fields) {
      const value = given.includes(name) ? template[name] : null;
      const isHidden =
        type === 'ref' &&
        value &&
        !this.#granted(named(this.model.entities, to), { id: value }, 'read');
      row[name] ??= isHidden ? null : value;
    }
    for (const field of entity.fields) {
      if (field.default && !field.fields && !given.includes(field.name))
        row[field.name] = this.#value(field.default, row);
    }
    const isGranted = actions.every((action) =>
      [undefined, ...given].every((field) => this.#granted(entity, row, action, field)),
    );
    return isGranted ? 'permitted' : 'FORBIDDEN';
  }
}
