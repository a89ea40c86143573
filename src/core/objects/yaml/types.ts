// Kept out of the parser's modules: the library's public types import these, and users do not have js-yaml.

/** `kubectl` is the YAML 1.1 of Go's parser, where `0644` is octal and `yes` is true. `core` is YAML 1.2. */
export type Dialect = 'kubectl' | 'core';

export type Part = 'key' | 'value';
