/**
 * The bundle uses this in place of `node:process`, which chalk imports. Importing that module reads every property of
 * `process`, which opens standard input and takes a twentieth of a short run.
 */
export default process;
export const { cwd, env } = process;
