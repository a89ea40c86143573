/** Downloads the URL in its argument for `readLocation`. The text goes to stdout, or a problem to stderr as JSON. */
import { download } from '../../core/objects/download.js';
import type { KeelsonError } from '../../core/objects/errors.js';

const codes = { badUrl: 'file/unreadable', unreachable: 'file/unreadable' };

download(process.argv[2] ?? '', { codes }).then(
  ({ text }) => process.stdout.write(text),
  (error: KeelsonError) => process.stderr.write(JSON.stringify(error.problems[0])),
);
