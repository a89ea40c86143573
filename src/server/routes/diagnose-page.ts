import { html } from 'hono/html';
import type { Report } from './diagnose.js';

type Markup = ReturnType<typeof html>;

/** `html` escapes every value that is put into it. */
function section(title: string, rows: readonly (string | number | undefined)[][]): Markup {
  const lines = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<h2>${title}</h2>${rows.length > 0 ? html`<table>${lines}</table>` : html`<p>None.</p>`}`;
}

export function pageOf(report: Report): Markup {
  const title = `Diagnosis of ${report.scope.namespace ?? 'all namespaces'}`;
  const findings = report.findings.map(({ severity, holder, message }) => [severity, holder, message]);
  const violations = report.policyViolations.map(({ policy, resource, message }) => [
    resource,
    policy,
    message,
  ]);
  const radii = report.topBlastRadius.map(({ resource, affected }) => [resource.id, affected]);
  const cycles = report.cycles.map(({ members, category }) => [
    members.map(({ id }) => id).join(', '),
    category,
  ]);
  const orphans = report.orphans.map(({ resource, reason }) => [resource.id, reason]);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title}</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui; max-width: 70rem; margin: auto; padding: 1rem }
  table { border-collapse: collapse }
  td { border-top: 1px solid #8886; padding: 0.25rem 1.5rem 0.25rem 0; vertical-align: top }
</style>
<h1>${title}</h1>
<p>${report.resourceCount} objects and ${report.edgeCount} edges at ${report.generatedAt}.</p>
${section('Broken references', findings)}
${section('Policy violations', violations)}
${section('Largest blast radii', radii)}
${section('Cycles', cycles)}
${section('Orphans', orphans)}
</html>`;
}
