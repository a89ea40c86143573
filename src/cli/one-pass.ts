import { setFlagsFromString } from 'node:v8';

/** One pass over the objects ends before V8's inlining pays. On large inputs, it took a quarter of the CPU time. */
export function tuneForOnePass(): void {
  setFlagsFromString('--no-turbo-inlining');
}
