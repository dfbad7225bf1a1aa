// call.mjs MODULE NAME: calls one export of the host with each argument list on stdin.
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

const exported = (await import(pathToFileURL(process.argv[2])))[process.argv[3]];
const results = [];
for (const args of await json(process.stdin)) {
  try {
    results.push(typeof exported === 'function' ? await exported(...args) : exported);
  } catch (error) {
    results.push({ threw: error.message });
  }
}
process.stdout.write(JSON.stringify(results));
