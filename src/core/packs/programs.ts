import { execFile } from 'node:child_process';
import { UserError } from '../objects/errors.js';
import { describeBytes } from '../objects/limits.js';
import { MAX_PACK_BYTES } from './layout.js';

const TIMEOUT_SECONDS = 120;

const PROGRAMS = {
  opa: { job: 'Compiling a rule pack', home: 'https://www.openpolicyagent.org' },
  oras: { job: 'Pulling a rule pack', home: 'https://oras.land' },
  cosign: { job: "Verifying a rule pack's signature", home: 'https://docs.sigstore.dev' },
};

interface RunOptions {
  cwd?: string;
  /** Makes the error to throw from what the program said when it failed. */
  explain(output: string): UserError;
}

/** Runs a program from PATH, and returns its standard output. */
export function runProgram(
  program: keyof typeof PROGRAMS,
  args: readonly string[],
  { cwd, explain }: RunOptions,
): Promise<Buffer> {
  const limits = { timeout: TIMEOUT_SECONDS * 1000, maxBuffer: MAX_PACK_BYTES };
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, encoding: 'buffer', ...limits }, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (error.code === 'ENOENT') reject(notInstalled(program));
      else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        reject(explain(`${program} gave more than ${describeBytes(MAX_PACK_BYTES)}`));
      else if (error.killed) reject(explain(`${program} did not finish in ${TIMEOUT_SECONDS} s`));
      // `opa build` complains on standard output.
      else reject(explain(String(program === 'opa' ? stdout : stderr).trim() || error.message));
    });
  });
}

function notInstalled(program: keyof typeof PROGRAMS): UserError {
  const { job, home } = PROGRAMS[program];
  return new UserError(`${job} needs the program ${program}, which is not on PATH.`, {
    code: 'pack/program-missing',
    next: `Install it with \`brew install ${program}\` or \`conda install -c conda-forge ${program}\`, or from ${home}.`,
  });
}
