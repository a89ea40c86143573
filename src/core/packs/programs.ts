import { type ExecFileException, execFile } from 'node:child_process';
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
      if (!error) return resolve(stdout);
      if (error.code === 'ENOENT') return reject(notInstalled(program));
      // `opa build` writes its errors to standard output.
      const output = String(program === 'opa' ? stdout : stderr).trim();
      reject(explain(exceededLimit(program, error) ?? (output || error.message)));
    });
  });
}

function exceededLimit(program: string, { code, killed }: ExecFileException): string | undefined {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
    return `${program} gave more than ${describeBytes(MAX_PACK_BYTES)}`;
  }
  return killed ? `${program} did not finish in ${TIMEOUT_SECONDS} s` : undefined;
}

function notInstalled(program: keyof typeof PROGRAMS): UserError {
  const { job, home } = PROGRAMS[program];
  return new UserError(`${job} needs the program ${program}, which is not on PATH.`, {
    code: 'pack/program-missing',
    next: `Install it with \`brew install ${program}\` or \`conda install -c conda-forge ${program}\`, or from ${home}.`,
  });
}
