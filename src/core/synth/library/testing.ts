import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, type AppProps } from './app.js';
import { Chart } from './chart.js';
import type { Untyped } from './untyped.js';

/** Shorthands for an app's unit tests. */
export class Testing {
  /** An app that writes to a temporary folder. */
  static app(props: AppProps = {}): App {
    return new App({ ...props, outdir: props.outdir ?? mkdtempSync(join(tmpdir(), 'keelson-outdir-')) });
  }

  /** A chart with the id `test`, in such an app. */
  static chart(): Chart {
    return new Chart(Testing.app(), 'test');
  }

  static synth(chart: Chart): Untyped[] {
    return chart.toJson();
  }

  private constructor() {}
}
