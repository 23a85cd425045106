import { randomSuffix } from '../../lib/simulator/core/names';

test('generated names do not clash, even among so many that chance alone would make them', () => {
  expect(new Set(Array.from({ length: 30_000 }, () => randomSuffix())).size).toBe(30_000);
});
