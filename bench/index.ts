import { readdirSync } from 'node:fs';
import type { Benchmark, Comparison } from './measure.js';

function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 4 });
}

function row({ name, peer, ours, theirs, unit, atMost }: Comparison): string {
  const ratio = ours / theirs;
  const target = `${atMost}×${ratio <= atMost ? '' : ', **missed**'}`;
  const cells = [
    name,
    `${figure(ours)} ${unit}`,
    peer,
    `${figure(theirs)} ${unit}`,
    `${figure(ratio)}×`,
    target,
  ];
  return `| ${cells.join(' | ')} |`;
}

/** These take minutes each. */
const ONLY_WHEN_NAMED = ['million', 'tenfold'];

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const named = process.argv.slice(2);
const unknown = named.filter((name) => !all.includes(name));
if (unknown.length > 0)
  throw new Error(`No benchmark is named ${unknown.join(' or ')}. There are: ${all.join(', ')}.`);

console.log(
  '| Work | Keelson | Against | That took | Ratio | At most |\n| --- | --- | --- | --- | --- | --- |',
);
for (const name of named.length > 0 ? named : all.filter((each) => !ONLY_WHEN_NAMED.includes(each))) {
  const benchmark: Benchmark = (await import(`./${name}.bench.ts`)).default;
  try {
    for (const comparison of await benchmark()) console.log(row(comparison));
  } catch (error) {
    console.error(`The benchmark ${name} failed.`, error);
    process.exitCode = 1;
  }
}
