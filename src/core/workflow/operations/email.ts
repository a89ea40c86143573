import { messageOf, WorkError } from '../../objects/errors.js';
import type { Operation } from './operation.js';

/** On this port TLS starts at once. On any other it starts when the server offers it. */
const TLS_PORT = 465;
const TIMEOUT_MS = 30_000;

export const sendEmail: Operation = {
  read(args) {
    const from = args.get('from');
    const address = from.get('address').requiredText();
    const host = from.get('host').requiredText();
    const port = from.get('port').count(1);
    const auth = { user: address, pass: from.get('password').requiredText() };
    const mail = {
      from: { address, name: from.get('alias').text() ?? '' },
      to: args.get('to').texts(),
      subject: args.get('content').get('subject').text(),
      html: args.get('content').get('body').text(),
    };
    if (mail.to.length === 0) args.get('to').reject('is empty', 'List the addresses of the recipients.');
    return {
      effect: `sends an email through ${host}`,
      isSentOnce: true,
      async perform() {
        const { createTransport } = await import('nodemailer');
        const transport = createTransport({
          host,
          port,
          auth,
          secure: port === TLS_PORT,
          // The password must not cross a network in the clear.
          requireTLS: !isLoopback(host),
          connectionTimeout: TIMEOUT_MS,
          socketTimeout: TIMEOUT_MS,
        });
        await transport.sendMail(mail).catch((error: unknown) => {
          throw new WorkError(`The email was not sent through ${host}: ${messageOf(error)}`, {
            code: 'workflow/email-failed',
            next: 'Check the host, the port and the password.',
          });
        });
        return undefined;
      },
    };
  },
  outline: () => ({ effect: 'sends an email' }),
};

function isLoopback(host: string): boolean {
  return ['localhost', '127.0.0.1', '::1'].includes(host);
}
