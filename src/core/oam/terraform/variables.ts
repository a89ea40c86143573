import type { DataMap } from '../../objects/data.js';
import type { Parameter } from '../properties/parameters.js';

const HEREDOC = /<<-?(?<mark>\w+)\r?\n[\s\S]*?(?:^[ \t]*\k<mark>\b|$(?![\s\S]))/.source;
const STRING = /"(?:[^"\\\n]|\\.)*"?/.source;
const COMMENT = /(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/.source;
/** Matches enough of HCL to tell where blocks and attributes end. The first group captures the text to keep. */
const TOKEN = new RegExp(`${COMMENT}|(${HEREDOC}|${STRING}|[\\w-]+|[\\s\\S])`, 'gm');

const CONTROLLER_PARAMETERS: Parameter[] = [
  {
    name: 'writeConnectionSecretToRef',
    type: 'map',
    required: false,
    description: "Name and namespace of the Secret for the module's outputs",
  },
  { name: 'providerRef', type: 'map', required: false, description: 'Name and namespace of the Provider' },
];

/** The properties of a Terraform component. The variables of a module in a repository are not fetched. */
export function terraformParameters({ type = 'hcl', configuration }: DataMap): Parameter[] {
  if (type === 'hcl') return [...variablesOf(String(configuration)), ...CONTROLLER_PARAMETERS];
  const description = type === 'remote' ? `The variables of ${configuration}` : "The module's variables";
  return [{ name: '*', type: 'any', required: false, description }, ...CONTROLLER_PARAMETERS];
}

function variablesOf(hcl: string): Parameter[] {
  return statementsOf(hcl).flatMap((statement) => {
    const [, name, body = ''] = /^variable\s+"?([\w-]+)"?\s*\{(.*)\}$/s.exec(statement) ?? [];
    return name ? [describeVariable(name, body)] : [];
  });
}

function describeVariable(name: string, body: string): Parameter {
  const attributes = new Map<string | undefined, string | undefined>();
  for (const statement of statementsOf(body)) {
    const [, key, value] = /^(\w+)\s*=\s*(.*)$/s.exec(statement) ?? [];
    attributes.set(key, value);
  }
  const [fallback, description] = [attributes.get('default'), attributes.get('description')];
  return {
    name,
    type: oneLine(attributes.get('type') ?? 'any'),
    required: fallback === undefined,
    default: fallback && literalOf(fallback),
    description: description && oneLine(String(literalOf(description))),
  };
}

/** A statement ends at a line break outside all brackets. */
function statementsOf(text: string): string[] {
  const statements: string[] = [];
  let current = '';
  let depth = 0;
  for (const [, token = ''] of text.matchAll(TOKEN)) {
    if (/^[{[(]$/.test(token)) depth++;
    if (/^[}\])]$/.test(token)) depth--;
    current += token;
    if (token !== '\n' || depth > 0) continue;
    statements.push(current.trim());
    current = '';
  }
  return [...statements, current.trim()];
}

/** An expression that is not JSON is given as written. */
function literalOf(expression: string): unknown {
  if (expression.startsWith('<<')) return expression.split('\n').slice(1, -1).join('\n');
  try {
    return JSON.parse(expression);
  } catch {
    return oneLine(expression);
  }
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
