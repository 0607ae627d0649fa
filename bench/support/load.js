import { connect } from 'node:net';

/** Parsing every body would make the generator, not the server, the limit. */
const PARSE_EVERY = 50;

function encode({ method = 'GET', path, token, body }) {
  const json = body ? JSON.stringify(body) : '';
  const content = body
    ? `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(json)}\r\n`
    : '';
  return `${method} ${path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${token}\r\n${content}\r\n${json}`;
}

/**
 * Keeps connections to a loopback port busy for some seconds. `next(count)` gives a request with
 * `status` and `holds`, text that every answer must have, and `verify`, for one in 50 once parsed.
 */
export async function applyLoad({ port, seconds, connections = 16, next }) {
  const [start, latencies] = [performance.now(), []];
  const drive = (resolve, reject) => {
    const socket = connect({ port, host: '127.0.0.1', noDelay: true });
    let [request, sentAt, received] = [];
    function send() {
      if (performance.now() - start > seconds * 1000) return socket.end(resolve);
      [request, sentAt, received] = [next(), performance.now(), undefined];
      socket.write(encode(request));
    }
    function receive(part) {
      received = received ? Buffer.concat([received, part]) : part;
      const bodyAt = received.indexOf('\r\n\r\n') + 4;
      const head = received.toString('latin1', 0, bodyAt);
      if (bodyAt < 4 || received.length < bodyAt + Number(/content-length: (\d+)/i.exec(head)[1]))
        return;
      latencies.push(performance.now() - sentAt);
      const isRight =
        head.startsWith(`HTTP/1.1 ${request.status ?? 200}`) &&
        received.includes(request.holds, bodyAt) &&
        (latencies.length % PARSE_EVERY !== 1 ||
          !request.verify ||
          request.verify(JSON.parse(received.subarray(bodyAt))));
      if (isRight) send();
      else
        socket.destroy(
          new Error(`Wrong answer to ${request.path}:\n${received.toString().slice(0, 1000)}`),
        );
    }
    socket.on('connect', send).on('data', receive).on('error', reject);
    socket.setTimeout(60_000, () => socket.destroy(new Error('No answer within a minute.')));
  };
  await Promise.all(Array.from({ length: connections }, () => new Promise(drive)));
  return { perSecond: latencies.length / ((performance.now() - start) / 1000), latencies };
}
