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

const wanted = process.argv.slice(2);
const files = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .filter((file) => wanted.length === 0 || wanted.includes(file.replace('.bench.ts', '')));

console.log('| Work | Keelson | Against | That took | Ratio | At most |\n|---|---|---|---|---|---|');
for (const file of files) {
  const benchmark: Benchmark = (await import(`./${file}`)).default;
  for (const comparison of await benchmark()) console.log(row(comparison));
}
