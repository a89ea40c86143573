import type { ContainerLine } from '../../core/cluster/logs/streams.js';
import { printableLines } from '../text.js';
import type { Theme } from '../theme.js';

export function formatLogLine({ pod, container, text }: Omit<ContainerLine, 'time'>, theme: Theme): string {
  return `${theme.name(`${pod}/${container}`)} ${printableLines(text)}`;
}
