import { type AddressInfo, createServer } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';

// A thread of Typst's process, which stays awake while Typst holds the main one.

const LOOK_EVERY_MS = 25;
const mostBytes = Number(workerData) * 1024 * 1024;
const server = process.ppid;

setInterval(() => {
  const isOrphan = process.ppid !== server;
  if (isOrphan || process.memoryUsage.rss() > mostBytes) process.kill(process.pid, 'SIGKILL');
}, LOOK_EVERY_MS);

const deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1', () =>
  parentPort?.postMessage((deadEnd.address() as AddressInfo).port),
);
