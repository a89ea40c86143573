import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** An HTTP server on loopback that records its requests. `answer` gives a status and a body. */
export async function httpServer(answer = (_request) => [200, '{}']) {
  const requests = [];
  const server = createHttpServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: Buffer.concat(await incoming.toArray()).toString() };
    requests.push(request);
    const [status, body] = answer(request);
    response.writeHead(status, { connection: 'close' }).end(body);
  });
  return { requests, url: `http://127.0.0.1:${await listening(server)}` };
}

/** An SMTP server on loopback that accepts everything, and records the lines that it gets. */
export async function smtpServer() {
  const replies = { EHLO: '250-hello\r\n250 AUTH PLAIN', AUTH: '235 ok', DATA: '354 go on', QUIT: '221 bye' };
  const lines = [];
  const server = createServer((socket) => {
    let isInMessage = false;
    socket.write('220 ready\r\n');
    createInterface(socket).on('line', (line) => {
      lines.push(line);
      if (isInMessage && line !== '.') return;
      isInMessage = line === 'DATA';
      socket.write(`${replies[line.slice(0, 4)] ?? '250 ok'}\r\n`);
    });
  });
  return { lines, port: await listening(server) };
}
