/**
 * The bundle uses this in place of the `wsl-utils` package. oclif asks that package at every start whether it runs
 * under WSL, which loads six of Node's modules. Keelson treats WSL as Linux, so it does not need the answer.
 */
export const isWsl = false;

export function powerShellPath(): string {
  return 'powershell.exe';
}
