import { hashOf } from '../../objects/digest.js';
import type { Arguments, Builtin, Package } from './builtin.js';

export function digest(algorithm: string): Builtin {
  return { arity: 1, run: (args) => hashOf(algorithm, args.bytes(0)) };
}

function requireStandardEncoding(args: Arguments): void {
  if (args.concrete(0) !== null) args.fail('the first argument must be null');
}

export const base64: Package = {
  Decode: {
    arity: 2,
    run: (args) => {
      requireStandardEncoding(args);
      const text = args.string(1).replace(/[\r\n]/g, '');
      const isValid = text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
      return isValid ? Buffer.from(text, 'base64') : args.fail('the text is not base64');
    },
  },
  Encode: {
    arity: 2,
    run: (args) => {
      requireStandardEncoding(args);
      return args.bytes(1).toString('base64');
    },
  },
};

export const hex: Package = {
  Decode: {
    arity: 1,
    run: (args) => {
      const text = args.string(0);
      const isValid = text.length % 2 === 0 && /^[\da-f]*$/i.test(text);
      return isValid ? Buffer.from(text, 'hex') : args.fail('the text is not hexadecimal');
    },
  },
  Encode: { arity: 1, run: (args) => args.bytes(0).toString('hex') },
};
