import { expect, test } from 'vitest';
import { PodHistory, TOLERANCES } from '../../../src/core/health/pod-history.js';

const pod = (status) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web', uid: '1' },
  spec: { restartPolicy: 'Always', containers: [{ name: 'main' }] },
  status: { containerStatuses: [{ name: 'main', ...status }] },
});
const waiting = (reason) => pod({ state: { waiting: { reason } } });
const crashed = (times) =>
  pod({ restartCount: times - 1, state: { terminated: { exitCode: 137, reason: 'OOMKilled' } } });

/** Shows a history one Pod after the other, and says of each whether its fault is certain to last. */
function watcher(tolerance = TOLERANCES.usual) {
  const history = new PodHistory();
  function see(next, nowMs = 0) {
    history.observe(next, nowMs);
    return history.lastingFault(next, tolerance, nowMs);
  }
  return { history, see };
}

test('the third crash is final, or the fifth while others start', () => {
  const firstFinal = (tolerance) => {
    const { see } = watcher(tolerance);
    return [1, 2, 3, 4, 5].map((times) => see(crashed(times))).find(Boolean);
  };
  expect(firstFinal(TOLERANCES.usual)).toBe(
    'container main: exited with code 137 (OOMKilled), and has crashed 3 times',
  );
  expect(firstFinal(TOLERANCES.whileOthersStart)).toContain('5 times');
});

test('crashes from before the wait, or before something else became healthy, need one more', () => {
  const { history, see } = watcher();
  expect(see(crashed(7))).toBeUndefined();
  expect(see(crashed(8))).toBeDefined();
  history.excuseAll(0);
  expect(see(crashed(8))).toBeUndefined();
  expect(see(crashed(9))).toBeDefined();
});

test('a pull is final at its second failure, however long the back-off is', () => {
  const { see } = watcher();
  expect(see(waiting('ErrImagePull'))).toBeUndefined();
  expect(see(waiting('ImagePullBackOff'), 300_000)).toBeUndefined();
  expect(see(waiting('ErrImagePull'), 301_000)).toContain('ErrImagePull');
});

test('a container that cannot be created gets time for the kubelet to try again', () => {
  const { see } = watcher();
  expect(see(waiting('CreateContainerConfigError'), 1000)).toBeUndefined();
  expect(see(waiting('CreateContainerConfigError'), 20_000)).toBeUndefined();
  expect(see(waiting('CreateContainerConfigError'), 21_000)).toBeDefined();
});
