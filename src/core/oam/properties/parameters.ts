import type { CueField, CueValue } from '../../cue/types.js';
import { stringifyJson } from '../../objects/json.js';
import { describeOrigin } from '../../objects/origin.js';
import type { Definition } from '../definitions/definition.js';
import { tagOf } from '../definitions/tags.js';
import { alternativesOf, literalsOf } from './schema.js';

export interface Parameter {
  /** Its path: `ports[].name`, with `*` for any key of a map. */
  name: string;
  type: string;
  /** Whether it must be given, once the map that holds it is. */
  required: boolean;
  default?: unknown;
  description?: string;
  /** For a parameter that exists only beside some values of another: `type is "pvc"`. */
  when?: string;
}

/** Stand-ins for defaults such as `*context.name`. */
const CONTEXT = { name: '<component name>', appName: '<app name>', namespace: '<namespace>' };

/** Every parameter of a definition, each followed by those inside it. */
export function parametersOf({ template }: Definition): Parameter[] {
  const schema = template?.evaluate({ parameter: {}, context: CONTEXT }).get('parameter');
  const parameters = new Map<string, Parameter>();

  function addMembers(parent: CueValue, prefix: string, ancestors: readonly string[]): void {
    for (const alternative of alternativesOf(parent)) {
      const item = alternative.kind === 'list' ? alternative.constraintFor() : undefined;
      if (item && !prefix.endsWith('[][]')) addMembers(item, `${prefix}[]`, ancestors);
      for (const member of membersOf(alternative)) {
        // A map's own row already says `{*: string}`, and the whole schema needs no row.
        const isInTypeOfMap = member.name === '*' && prefix !== '' && member.value.kind !== 'struct';
        if (!isInTypeOfMap) add(member, prefix, ancestors);
      }
    }
  }

  function add(member: Member, prefix: string, ancestors: readonly string[]): void {
    const name = prefix ? `${prefix}.${member.name}` : member.name;
    if (parameters.has(name) || member.value.comments.includes('+ignore')) return;
    parameters.set(name, describeMember(name, member));
    // A schema that refers to itself meets its own declaration again.
    const declaration = describeOrigin(member.value.at ?? {});
    if (!ancestors.includes(declaration)) addMembers(member.value, name, [...ancestors, declaration]);
  }

  if (schema) addMembers(schema, '', []);
  return [...parameters.values()];
}

type Member = CueField & { when?: string };

function membersOf(struct: CueValue): Member[] {
  const fields = struct.declaredFields().sort((a, b) => Number(isRequired(b)) - Number(isRequired(a)));
  const patterns = struct.patterns().map(({ value }): Member => ({ name: '*', presence: 'optional', value }));
  return [...fields, ...fields.flatMap((field) => conditionalMembers(struct, field)), ...patterns];
}

/** The fields that exist only when `choice` has a certain value. Those of its default value are listed already. */
function conditionalMembers(struct: CueValue, choice: CueField): Member[] {
  const literals = literalsOf(choice.value);
  if (literals.length < 2) return [];
  const always = new Set(struct.declaredFields().map(({ name }) => name));
  const members = new Map<string, Member>();
  for (const literal of literals) {
    const fields = struct.unify({ [choice.name]: literal }).declaredFields();
    for (const field of fields.filter(({ name }) => !always.has(name))) {
      const earlier = members.get(field.name)?.when;
      const lead = earlier ? `${earlier} or` : `${choice.name} is`;
      members.set(field.name, { ...field, when: `${lead} ${stringifyJson(literal)}` });
    }
  }
  return [...members.values()];
}

function isRequired({ presence, value }: CueField): boolean {
  return presence === 'required' || (presence === 'regular' && !value.export().ok);
}

function describeMember(name: string, member: Member): Parameter {
  const { value, presence, when } = member;
  const exported = value.export();
  return {
    name,
    type: typeOf(value),
    required: isRequired(member),
    // The default of an optional field is never used.
    default: presence === 'regular' && value.hasDefault && exported.ok ? exported.data : undefined,
    description: tagOf(value, 'usage'),
    when,
  };
}

const TYPE_DEPTH = 3;

function typeOf(schema: CueValue, depth = 0): string {
  // On its own, a field that refers back to its parent is a cycle.
  if (depth > TYPE_DEPTH || schema.kind === 'conflict') return '…';
  const names = alternativesOf(schema).map((alternative) => {
    if (alternative.kind === 'list') {
      const item = alternative.constraintFor();
      return item ? `[${typeOf(item, depth + 1)}]` : 'list';
    }
    if (alternative.kind !== 'struct') return alternative.describe().replace(/^_$/, 'any');
    const [pattern] = alternative.patterns();
    return pattern ? `{*: ${typeOf(pattern.value, depth + 1)}}` : 'map';
  });
  return [...new Set(names)].join(' | ');
}
