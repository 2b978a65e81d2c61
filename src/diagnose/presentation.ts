import type { Job } from '../system/job/job.ts';
import { causeLine } from '../system/job/record.ts';
import { codeBlock, collapsed, escapeMarkdown } from '../system/text/markdown.ts';
import type { Diagnosis } from './diagnosis.ts';

/** Says the diagnosis as an annotation and in the summary. */
export function present(job: Job, diagnosis: Diagnosis): void {
  const { message, fix, line, sighting, alsoSeen = [] } = diagnosis;
  const place = sighting && `${sighting.source}, line ${sighting.lineNumber}`;
  const others = alsoSeen.length > 0 && `Also in the log: ${alsoSeen.join(', ')}.`;
  // In a shell the outputs, which are printed, say the same.
  if (job.host === 'action') job.notice(`${causeLine(diagnosis)}\n${message}\nFix: ${fix}`);
  if (sighting) job.info(job.host === 'action' ? `${place}:\n  ${line}` : `Found in ${place}.`);
  if (others) job.info(others);

  const blocks = [
    `**${escapeMarkdown(causeLine(diagnosis))}**`,
    escapeMarkdown(message),
    sighting && codeBlock(sighting.line),
    `**Fix:** ${escapeMarkdown(fix)}`,
    others,
    sighting && collapsed(`Around ${place}`, codeBlock(sighting.context)),
  ];
  job.summary(blocks.filter(Boolean).join('\n\n'));
}
