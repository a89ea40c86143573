// Builds the package after `npm ci`, before `npm pack`, and when it is installed from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For a global install from git, npm leaves out the build tools.
if (!existsSync('node_modules/tsx')) {
  // Without this flag it would also link the command to a temporary clone, and then delete that.
  if (process.env.npm_config_global === 'true' && process.env.npm_config_install_links !== 'true') {
    console.error('To install Keelson globally from git, add --install-links to the npm command.');
    process.exit(1);
  }
  execSync('npm ci --global=false --include=dev --ignore-scripts', { stdio: 'inherit' });
}
execSync('npm run build', { stdio: 'inherit' });
