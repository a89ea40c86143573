/** The forms of text that the API server asks for. */
import { isIP, isIPv4, isIPv6 } from 'node:net';
import { parseQuantity } from '../../objects/quantity.js';

export interface Format {
  /** Continues "must be". */
  readonly description: string;
  test(text: string): boolean;
}

function pattern(expression: RegExp, longest: number, description: string): Format {
  return { description, test: (text) => text.length <= longest && expression.test(text) };
}

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const ENDS = 'starting and ending with a letter or digit';

export const DNS_LABEL = pattern(
  new RegExp(`^${LABEL}$`),
  63,
  `at most 63 lower-case letters, digits and "-", ${ENDS}`,
);

export const DNS_SUBDOMAIN = pattern(
  new RegExp(`^${LABEL}(?:\\.${LABEL})*$`),
  253,
  `at most 253 lower-case letters, digits, "-" and ".", with each part ${ENDS}`,
);

export const SERVICE_NAME = pattern(
  /^[a-z](?:[-a-z0-9]*[a-z0-9])?$/,
  63,
  'at most 63 lower-case letters, digits and "-", starting with a letter and not ending with "-"',
);

export const PATH_SEGMENT = pattern(
  /^(?!\.\.?$)[^/%]*$/,
  Infinity,
  'free of "/" and "%", and not "." or ".."',
);

export const LABEL_VALUE = pattern(
  /^(?:[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?)?$/,
  63,
  `at most 63 letters, digits, "-", "_" and ".", ${ENDS}`,
);

export const QUALIFIED_NAME: Format = {
  description: `${LABEL_VALUE.description}, after an optional prefix such as "example.com/"`,
  test(text) {
    const slash = text.indexOf('/');
    const name = text.slice(slash + 1);
    return name !== '' && LABEL_VALUE.test(name) && (slash < 0 || DNS_SUBDOMAIN.test(text.slice(0, slash)));
  },
};

export const PREFIXED_NAME: Format = {
  description: 'a name with a domain, such as "example.com/name"',
  test: (text) => text.includes('/') && QUALIFIED_NAME.test(text),
};

export const PORT_NAME = pattern(
  /^(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/,
  15,
  'at most 15 lower-case letters, digits and single inner "-", with at least one letter',
);

export const DATA_KEY = pattern(
  /^(?!\.$|\.\.)[-\w.]+$/,
  253,
  'at most 253 letters, digits, "-", "_" and ".", not starting with ".."',
);

export const RELATIVE_PATH: Format = {
  description: 'a relative path without ".."',
  test: (text) => !text.startsWith('/') && !text.split('/').includes('..'),
};

export const HOST: Format = {
  description: 'a lower-case DNS name with no port, which may start with "*."',
  test: (text) => DNS_SUBDOMAIN.test(text.replace(/^\*\./, '')),
};

/** Kubernetes still takes leading zeros in the fields that have always taken them. */
export function withoutLeadingZeros(address: string): string {
  return address.replace(/\b0+(?=\d)/g, '');
}

export const IP_ADDRESS: Format = {
  description: 'an IP address',
  test: (text) => isIP(withoutLeadingZeros(text)) !== 0,
};

export const CIDR: Format = {
  description: 'an address range such as 10.0.0.0/8',
  test(text) {
    const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(withoutLeadingZeros(text)) ?? [];
    return (isIPv4(address) && Number(bits) <= 32) || (isIPv6(address) && Number(bits) <= 128);
  },
};

export const BASE64: Format = {
  description: 'base64 with padding',
  test(text) {
    const joined = text.replace(/[\r\n]/g, '');
    return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
  },
};

const DAY = '\\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01])';

export const DATE = pattern(new RegExp(`^${DAY}$`), 10, 'a date such as 2030-01-31');

export const DATE_TIME = pattern(
  new RegExp(`^${DAY}T(?:[01]?\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:[.,]\\d+)?(?:Z|[+-]\\d\\d:\\d\\d)$`, 'i'),
  Infinity,
  'a date and time such as 2030-01-31T12:00:00Z',
);

/** In billionths. The server trims the text, and reads a unit with no number as zero. */
export function quantityOf(value: unknown): bigint | undefined {
  if (!['string', 'number', 'bigint'].includes(typeof value)) return undefined;
  const text = String(value).trim();
  return text === '' ? undefined : parseQuantity(text.replace(/^[+-]?\.?(?![\d.+-])/, '0'));
}
