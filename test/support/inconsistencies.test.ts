import { findInconsistencies } from './inconsistencies';

const report = (provider, ...problems) =>
  [
    `2026-01-01T00:00:00.000Z [WARN]  Provider "${provider}" produced an invalid plan for a.b, but we are tolerating it because it is using the legacy plugin SDK.`,
    '    The following problems may be the cause of any confusing errors from downstream operations:',
    ...problems.map((problem) => `      - ${problem}`),
    '2026-01-01T00:00:00.001Z [WARN]  Something else',
    '      - that is no problem',
  ].join('\n');

const OURS = 'localhost/cdktf-rancher2/rancher2';
const COUNT = '.rke[0].dns: block count in plan (1) disagrees with count in config (0)';

test.each([
  { title: 'passes a block count', log: report(OURS, COUNT, '.x: block count changed from 0 to 1'), found: 0 },
  { title: 'passes what lies under such a block', log: report(OURS, COUNT, '.rke[0].dns[0].x: was null'), found: 0 },
  { title: 'finds a fault beside such a block', log: report(OURS, COUNT, '.rke[0].dns_name: was null'), found: 1 },
  { title: 'finds a report that it cannot read', log: report(OURS), found: 1 },
  { title: "passes the Go provider's faults", log: report('example.test/rancher/rancher2', '.x: was null'), found: 0 },
])('$title', ({ log, found }) => {
  expect(findInconsistencies(log)).toHaveLength(found);
});
