import { TEXT_READ } from '../core/objects/yaml/read.js';

const LARGE_INPUT_CHARACTERS = 200_000;

/** Small inputs gain nothing, and after a change of flags V8 refuses the compiled code that was kept. */
export function tuneForOnePass(): void {
  let characters = 0;
  TEXT_READ.subscribe(function count(length) {
    characters += Number(length);
    if (characters < LARGE_INPUT_CHARACTERS) return;
    TEXT_READ.unsubscribe(count);
    stopInlining();
  });
}

/** One pass over the objects ends before V8's inlining pays. On large inputs, it took a quarter of the CPU time. */
export function stopInlining(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-turbo-inlining');
  // Compiled code is saved on exit, and must fit the flags that the next run starts with.
  process.prependListener('exit', () => setFlagsFromString('--turbo-inlining'));
}
