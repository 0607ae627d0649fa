import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { driverPath } from './driver.ts';

/** Runs a script in a thread of its own, with `database` as a connection to the file that is closed afterwards. */
export async function inThread(file: string, script: string): Promise<void> {
  const whole = `
const { driver, file } = require('node:worker_threads').workerData;
const database = new (require(driver))(file, { timeout: 5000, fileMustExist: true });
try {
  database.pragma('synchronous = FULL');
  ${script}
} catch (error) {
  throw new Error(error.message);
} finally {
  database.close();
}`;
  const workerData = { driver: driverPath(), file };
  await once(new Worker(whole, { eval: true, workerData, execArgv: [] }), 'exit');
}
