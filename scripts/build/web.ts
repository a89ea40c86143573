import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';
import { noticesOf } from './notices.js';

/** The page is one file. Its policy lets it run only its own script and call only its own server. */
export async function buildWebPage(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/web/main.ts', 'src/web/page.css'],
    outdir: 'lib/web',
    write: false,
    bundle: true,
    minify: true,
    target: 'es2022',
    metafile: true,
    logLevel: 'warning',
  });
  const [script = '', style = ''] = outputFiles.map(({ text }) => text);
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    "connect-src 'self'",
    "base-uri 'none'",
  ];
  const page = readFileSync('src/web/index.html', 'utf8')
    .replace('<!-- policy -->', `<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">`)
    .replace('<!-- style -->', () => `<style>${style}</style>`)
    .replace('<!-- script -->', () => `<script>${script}</script>`)
    // A saved page is shared without the package, so it carries its own licence notices.
    .replace('<!-- licences -->', () => `<!--\n${noticesOf(Object.keys(metafile.inputs))}-->`);
  mkdirSync('lib/web', { recursive: true });
  writeFileSync('lib/web/index.html', page);
  return metafile;
}
