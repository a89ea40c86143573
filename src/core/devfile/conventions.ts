/** The file names that Keelson looks for in a folder, in order. */
export const DEVFILE_NAMES = ['devfile.yaml', '.devfile.yaml', 'devfile.yml', '.devfile.yml'];

/** `{{name}}`. The captured name may have spaces around it. */
export const VARIABLE_REFERENCE = /\{\{([^{}\n]*)\}\}/g;

/** The environment variable that holds the token of a private registry. */
export const TOKEN_VARIABLE = 'KEELSON_REGISTRY_TOKEN';
