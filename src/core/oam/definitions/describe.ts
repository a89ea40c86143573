import { listAt } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { type Parameter, parametersOf } from '../properties/parameters.js';
import { terraformOf } from '../terraform/configuration.js';
import { terraformParameters } from '../terraform/variables.js';
import type { Catalog } from './catalog.js';
import { DEFINITION_KINDS, type DefinitionEntry, type DefinitionKind } from './definition.js';

export interface DefinitionSummary {
  name: string;
  kind: DefinitionKind;
  source: DefinitionEntry['source'];
  description: string;
  /** The workloads that a trait is meant for. */
  appliesTo?: string[];
  at: Origin;
}

export interface DefinitionDetails extends DefinitionSummary {
  parameters: Parameter[];
}

/** By kind, then by name. A faulty definition is listed too, with a warning. */
export function listDefinitions(catalog: Catalog, warnings: Problem[]): DefinitionSummary[] {
  const entries = DEFINITION_KINDS.flatMap((kind) => {
    return catalog.entries.filter((entry) => entry.kind === kind).sort((a, b) => (a.name < b.name ? -1 : 1));
  });
  return entries.map((entry) => {
    try {
      return summarise(catalog, entry);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(...error.problems.map((problem): Problem => ({ ...problem, severity: 'warning' })));
      return { name: entry.name, kind: entry.kind, source: entry.source, description: '', at: entry.origin };
    }
  });
}

/** `kind` is needed only where two kinds share the name. */
export function describeDefinition(catalog: Catalog, name: string, kind?: DefinitionKind): DefinitionDetails {
  const candidates = catalog.entries.filter((entry) => !kind || entry.kind === kind);
  const [entry, other] = candidates.filter((candidate) => candidate.name === name);
  if (!entry) {
    const { message, code, next } = catalog.unknownType(kind, name);
    throw new UserError(message, { code, next });
  }
  if (other) {
    throw new UserError(`"${name}" is both a ${entry.kind} type and a ${other.kind} type.`, {
      code: 'oam/ambiguous-type',
      next: `Add --kind ${entry.kind} or --kind ${other.kind}.`,
    });
  }
  const definition = catalog.parse(entry);
  const terraform = terraformOf(definition);
  const parameters = terraform ? terraformParameters(terraform) : parametersOf(definition);
  return { ...summarise(catalog, entry), parameters };
}

function summarise(catalog: Catalog, entry: DefinitionEntry): DefinitionSummary {
  const { name, kind, description, spec, origin } = catalog.parse(entry);
  const appliesTo = kind === 'trait' ? listAt(spec, ['appliesToWorkloads']).map(String) : undefined;
  return { name, kind, source: entry.source, description, appliesTo, at: origin };
}
