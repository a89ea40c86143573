import { describe, expect, test } from 'vitest';
import { busybox, noNode, realNode } from '../../support/node.js';
import { missing } from '../../support/programs.js';
import { KEELSON, Tmux } from '../../support/tmux.js';
import { object } from '../../ui/explore/fixtures.js';

describe.skipIf(noNode() || missing('tmux'))('graph explore --live, beside real containers', () => {
  test("shows why a workload's Pod crashes, and its last log lines without Secret values", async () => {
    const node = realNode();
    const namespace = await node.freshNamespace('explore');
    const script = 'seq 1 30; echo "no login with $PASSWORD"; exit 3';
    await node.apply(
      object('Secret', 'db', { stringData: { PASSWORD: 'hunter2-hunter2' } }, { namespace }),
      busybox('Deployment', 'api', script, {
        metadata: { namespace },
        container: { envFrom: [{ secretRef: { name: 'db' } }] },
      }),
    );
    const tmux = new Tmux({ env: node.env });
    tmux.command('resize-window', '-x', '140', '-y', '24');
    tmux.run(`${KEELSON} graph explore deploy/api --live -n ${namespace}; echo "exit=$?"`);
    await tmux.sees('q quit');
    await tmux.sees(
      /Pod api-.*CrashLoopBackOff.*code 3.*Last log lines of container main.* 30 .*no login with \*\*\*/s,
    );
    expect(tmux.screen).not.toContain('hunter2');

    const [pod] = (await node.kubectl(['get', 'pods', '-n', namespace, '-o=json'])).json.items;
    tmux.press('q');
    await tmux.sees('exit=0');
    tmux.run(
      `clear; ${KEELSON} graph explore pod/${pod.metadata.name} --live -n ${namespace}; echo "again=$?"`,
    );
    await tmux.sees(/› Pod\/api-.*code 3.*no login with \*\*\*/s);
    tmux.press('q');
    await tmux.sees('again=0');
  }, 240_000);
});
