import { EXIT } from '../core/exit';
import type { JsonFlag } from '../core/options';
import { cleanAll } from '../display/clean';
import { labelled, paintState, print, printJson, terminalWidth, wrap } from '../display/terminal';
import type { Check } from './check';
import { checkCliConfiguration } from './cli-configuration';
import { checkEngine, checkNode, findEngine } from './programs';
import { checkServer } from './server';

const STATUS_WIDTH = 'warning  '.length;

export async function runDoctor({ json }: JsonFlag): Promise<void> {
  const [engine, server] = await Promise.all([findEngine(), checkServer()]);
  const checks = [checkNode(), checkEngine(engine), checkCliConfiguration(engine?.product), ...server];
  const ok = checks.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok, checks });
  else print(cleanAll(checks).flatMap(describe));
  if (!ok) process.exitCode = EXIT.failed;
}

function describe({ status, summary, fix, lines = [] }: Check): string[] {
  const margin = ' '.repeat(STATUS_WIDTH);
  const [first, ...rest] = wrap(summary, terminalWidth() - STATUS_WIDTH);
  return [
    paintState(status) + margin.slice(status.length) + first,
    ...rest.map((line) => margin + line),
    ...(fix ? labelled(margin, fix) : []),
    ...lines.map((line) => `${margin}  ${line}`),
  ];
}
