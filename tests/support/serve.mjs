// serve.mjs MODULE: for each line [NAME, ...ARGUMENTS] on stdin, calls that export of the host and prints its result.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const exported = await import(pathToFileURL(process.argv[2]));
for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  const result = await exported[name](...args).catch((error) => ({ threw: error.message }));
  process.stdout.write(`${JSON.stringify(result)}\n`);
}
