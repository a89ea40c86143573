import type { Matcher } from 're2js';
import { checkTextLength } from '../values/atoms.js';
import { compileRegexp } from '../values/regexp.js';
import { type Arguments, orFail, type Package } from './builtin.js';

function matcherOf(args: Arguments): Matcher {
  return orFail(compileRegexp(args.string(0))).matcher(args.string(1));
}

function firstMatch(args: Arguments): Matcher {
  const matcher = matcherOf(args);
  return matcher.find() ? matcher : args.fail('no match');
}

function groupsOf(matcher: Matcher): string[] {
  return Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? '');
}

function namedGroupsOf(matcher: Matcher): Record<string, string> {
  const groups = Object.entries(matcher.pattern().namedGroups());
  return Object.fromEntries(groups.map(([name, index]) => [name, matcher.group(index) ?? '']));
}

/** As in Go, an empty match right after another match does not count. */
function* matchesOf(args: Arguments): Generator<Matcher> {
  const matcher = matcherOf(args);
  for (let previousEnd = -1; matcher.find(); previousEnd = matcher.end()) {
    args.near.run.spend(1);
    if (matcher.end() > previousEnd) yield matcher;
  }
}

function findAll<T>(args: Arguments, read: (matcher: Matcher) => T): T[] {
  const limit = args.int(2);
  const all = Array.from(matchesOf(args), read).slice(0, limit < 0 ? undefined : limit);
  return all.length > 0 ? all : args.fail('no match');
}

function replaceAll(args: Arguments, replacement: (matcher: Matcher) => string): string {
  const text = args.string(1);
  let result = '';
  let end = 0;
  for (const matcher of matchesOf(args)) {
    result += text.slice(end, matcher.start()) + replacement(matcher);
    checkTextLength(result.length);
    end = matcher.end();
  }
  return result + text.slice(end);
}

function expandTemplate(template: string, matcher: Matcher): string {
  const groups = groupsOf(matcher);
  const named = new Map(Object.entries(matcher.pattern().namedGroups()));
  return template.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
    const name = bare ?? braced;
    if (name === undefined) return '$';
    const index = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : named.get(name);
    return index === undefined ? '' : (groups[index] ?? '');
  });
}

export const regexp: Package = {
  Find: { arity: 2, run: (args) => firstMatch(args).group() ?? '' },
  FindAll: { arity: 3, run: (args) => findAll(args, (matcher) => matcher.group() ?? '') },
  FindAllSubmatch: { arity: 3, run: (args) => findAll(args, groupsOf) },
  FindNamedSubmatch: { arity: 2, run: (args) => namedGroupsOf(firstMatch(args)) },
  FindSubmatch: { arity: 2, run: (args) => groupsOf(firstMatch(args)) },
  Match: { arity: 2, run: (args) => matcherOf(args).find() },
  QuoteMeta: { arity: 1, run: (args) => args.string(0).replace(/[\\.+*?()|[\]{}^$]/g, '\\$&') },
  ReplaceAll: {
    arity: 3,
    run: (args) => replaceAll(args, (matcher) => expandTemplate(args.string(2), matcher)),
  },
  ReplaceAllLiteral: { arity: 3, run: (args) => replaceAll(args, () => args.string(2)) },
};
