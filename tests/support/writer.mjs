// writer.mjs LIBRARY ROOT NAME COUNT: an agent that queues proposals, and prints each id with its status.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const [library, repoRoot, name, count] = process.argv.slice(2);
const load = (module) => import(pathToFileURL(`${library}/memory-proposals/${module}.mjs`));
const [{ createProposalRecord }, { appendProposal }] = await Promise.all([load('schema'), load('store')]);
const statuses = {};
for (let number = 0; number < Number(count); number++) {
  const text = `${name} ${number}`;
  const lesson = { type: 'convention', subject: text, insight: text, evidence: text };
  const record = createProposalRecord({ ...lesson, confidence: number % 2 ? 0.9 : 0.6, waveId: 'W1' });
  statuses[record.id] = (await appendProposal({ record, repoRoot, waveId: 'W1', quotaPerWave: 1e6 })).status;
  await sleep(60);
}
process.stdout.write(JSON.stringify(statuses));
