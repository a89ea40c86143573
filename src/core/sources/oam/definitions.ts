import { Catalog } from '../../oam/definitions/catalog.js';
import { readDefinitionFiles } from '../../oam/definitions/files.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { findProjectFile } from '../../project/conventions.js';
import { NO_PROJECT, readProject } from '../../project/file.js';

/** The types that an app in `cwd` could use: the built-in ones, the project's, then those of `definitions`. */
export async function loadCatalog(
  cwd: string,
  definitions: readonly string[] = [],
): Promise<{ catalog: Catalog; warnings: Problem[] }> {
  const projectFile = findProjectFile('.', cwd);
  const project = projectFile ? await readProject(projectFile, cwd) : NO_PROJECT;
  const problems: Problem[] = [];
  const entries = await readDefinitionFiles([...project.definitions, ...definitions], cwd, problems);
  throwIfErrors(problems);
  return { catalog: new Catalog(entries), warnings: problems };
}
