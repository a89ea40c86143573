import { attributes, embeddedResource, extension, gitFields, id } from './common.js';
import { list, onlyIn, required, struct, substituted, text, union, type ValueOf } from './shapes.js';

const git = struct('A Git repository.', gitFields);

const sourceParts = {
  discriminator: 'sourceType',
  members: {
    git,
    github: onlyIn(['2.0.0'], git),
    zip: struct('A Zip archive.', { location: substituted(text('Its URL.')) }),
    custom: extension(
      struct('A source that an extension fetches.', {
        projectSourceClass: required(text('Selects the extension.')),
        embeddedResource,
      }),
    ),
  },
};

const named = { name: id('The name of the project.'), attributes };

export const project = union('Sources to work on.', {
  ...sourceParts,
  fields: {
    ...named,
    clonePath: substituted(text('Its folder below the root of the sources. Default: its name.')),
    sparseCheckoutDirs: onlyIn(['2.0.0'], list('The only folders to check out.', text('A folder.'))),
  },
});

export const starterProject = union('Sources to start a new project from.', {
  ...sourceParts,
  fields: {
    ...named,
    description: substituted(text('What it is a start for.')),
    subDir: substituted(text('The folder within the source to take.')),
  },
});

export type GitSource = ValueOf<typeof git>;
