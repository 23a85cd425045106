import { withoutChance } from './stored-objects';

test('an address reads the same whichever port the simulator got', () => {
  const addresses = Array.from({ length: 65_535 }, (_, index) => `https://127.0.0.1:${index + 1}/v3`);
  expect(new Set(addresses.map(withoutChance))).toEqual(new Set(['https://rancher/v3']));
});

test.each([
  ['cattle-global-data:cc-x7k2p', 'cattle-global-data:cc-*'],
  ['c-45678:p-bcdfg', 'c-*:p-*'],
  ['0b9c8f1e-2a3d-4c5b-8e7f-6a5b4c3d2e1f', 'uid'],
  ['prod-workers', 'prod-workers'],
])('%s reads as %s', (text, expected) => expect(withoutChance(text)).toBe(expected));
