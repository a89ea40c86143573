// These types have their own file because the library's public types import them, and users do not have `yaml`.

/** `kubectl` is the YAML 1.1 of Go's parser, where `0644` is octal and `yes` is true. `core` is YAML 1.2. */
export type Dialect = 'kubectl' | 'core';

export type Part = 'key' | 'value';
