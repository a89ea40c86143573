import { growth } from './growth.js';
import type { Benchmark } from './measure.js';

const million: Benchmark = () => growth(['check'], 1_000_000, 2000);

export default million;
