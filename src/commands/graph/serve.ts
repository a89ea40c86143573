import { once } from 'node:events';
import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { durationFlag, repeatable } from '../../cli/flags.js';
import { graphFlags, openOptions } from '../../cli/graph-flags.js';
import { readTextFile } from '../../core/objects/text.js';
import { readingProgress } from '../../ui/graph/progress.js';
import { logBug, logFollowing, logStoreFault } from '../../ui/graph/serving.js';
import { printNote, printResult } from '../../ui/output.js';
import { count, printable } from '../../ui/text.js';

const serverFlags = {
  // Not KEELSON_PORT: Kubernetes sets that to a URL beside a Service called keelson.
  port: Flags.integer({
    summary: 'Port to listen on; 0 takes any free one.',
    default: 8080,
    min: 0,
    max: 65_535,
  }),
  host: Flags.string({
    summary: 'Address to listen on. Any but loopback needs a token, or --no-auth.',
    helpValue: 'ADDRESS',
    default: '127.0.0.1',
    env: 'KEELSON_HOST',
  }),
  store: Flags.string({
    summary: 'Where the history is kept: memory, or a postgres:// URL.',
    helpValue: 'URL',
    default: 'memory',
    env: 'KEELSON_STORE',
  }),
  retention: durationFlag({
    summary: 'How long the history is kept.',
    helpValue: 'DURATION',
    default: 7 * 86_400_000,
    defaultHelp: async () => '7d',
    env: 'KEELSON_RETENTION',
  }),
};

const accessFlags = {
  'token-file': Flags.string({
    summary: 'File with the bearer token that clients must send. Default: $KEELSON_TOKEN.',
    helpValue: 'FILE',
    helpGroup: 'ACCESS',
    env: 'KEELSON_TOKEN_FILE',
  }),
  'no-auth': Flags.boolean({
    summary: 'Accept that anyone who reaches the address can read the graph.',
    helpGroup: 'ACCESS',
    env: 'KEELSON_NO_AUTH',
  }),
  'allow-host': Flags.string({
    summary: 'A further name by which the server is reached, or * for any.',
    helpValue: 'NAME',
    helpGroup: 'ACCESS',
    env: 'KEELSON_ALLOW_HOSTS',
    ...repeatable,
  }),
  'allow-origin': Flags.string({
    summary: 'Another site whose pages may call the server.',
    helpValue: 'URL',
    helpGroup: 'ACCESS',
    env: 'KEELSON_ALLOW_ORIGINS',
    ...repeatable,
  }),
  'tls-cert': Flags.string({
    summary: 'PEM certificate, to serve HTTPS.',
    helpValue: 'FILE',
    helpGroup: 'ACCESS',
    env: 'KEELSON_TLS_CERT',
    dependsOn: ['tls-key'],
  }),
  'tls-key': Flags.string({
    summary: "The certificate's PEM key.",
    helpValue: 'FILE',
    helpGroup: 'ACCESS',
    env: 'KEELSON_TLS_KEY',
    dependsOn: ['tls-cert'],
  }),
};

export default class Serve extends KeelsonCommand {
  static override enableJsonFlag = false;
  static override summary = 'Serve the graph as a web page, a REST API and a WebSocket.';
  static override description =
    "Follows the files or clusters, and records what changes. The API has KubeAtlas's routes. The server " +
    'never writes to a cluster and never shows a Secret value. Once it listens, it prints its URL.';
  static override examples = [
    '<%= config.bin %> graph serve -f manifests',
    '<%= config.bin %> graph serve --context east --context west --port 9000',
    '<%= config.bin %> graph serve --live --store postgres://keelson@localhost/keelson',
    '<%= config.bin %> graph serve --live --host 0.0.0.0 --token-file token.txt',
  ];
  static override flags = { ...graphFlags, ...serverFlags, ...accessFlags };

  async run(): Promise<void> {
    const { flags } = await this.parse(Serve);
    const { 'token-file': tokenFile, 'tls-cert': cert, 'tls-key': key } = flags;
    const { serve } = await import('../../server/serve.js');
    const open = openOptions(flags);
    const progress = readingProgress();
    const server = await serve({
      open: { ...open, live: open.live && { ...open.live, onProgress: progress.show } },
      host: flags.host,
      port: flags.port,
      tls: cert && key ? { cert: await readTextFile(cert), key: await readTextFile(key) } : undefined,
      token: (tokenFile ? await readTextFile(tokenFile) : process.env.KEELSON_TOKEN)?.trim(),
      noAuth: flags['no-auth'],
      allowedHosts: splitAtCommas(flags['allow-host']),
      allowedOrigins: splitAtCommas(flags['allow-origin']),
      store: flags.store,
      history: { retentionMs: flags.retention, onFault: logStoreFault },
      version: this.config.version,
      onBug: logBug,
    }).finally(progress.clear);

    const { graph, following, environments } = server.served;
    const ending = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM'), environments.done]);
    logFollowing(following);
    const { name } = environments.first;
    if (name !== undefined) {
      printNote(
        `The page shows every environment. The API answers for "${printable(name)}"; --env chooses another.`,
      );
    }
    printNote(`Serving ${count(graph.size, 'object')}. Press Ctrl-C to stop.`);
    printResult(server.url);
    await ending.finally(server.stop);
  }
}

/** From a variable, a repeatable flag arrives as one text. */
function splitAtCommas(values: string | string[] = []): string[] {
  return [values].flat().flatMap((value) => value.split(/[\s,]+/).filter(Boolean));
}
