import { table } from '../../../lib/cli/display/table';
import { shorten, wrap } from '../../../lib/cli/display/terminal';

// A Windows node reports in its own language, and each of these characters takes two columns.
const DENIED = 'アクセスが拒否されました';

test.each([
  [24, DENIED],
  [21, 'アクセスが拒否されま…'],
  [20, 'アクセスが拒否され…'],
])('a line is cut to %i columns', (width, expected) => {
  expect(shorten(DENIED, width)).toBe(expected);
});

test('text is wrapped by columns', () => {
  expect(wrap(DENIED, 14)).toEqual(['アクセスが拒否', 'されました']);
});

test('a table is aligned by columns', () => {
  const columns = [
    { title: 'NAME', cell: (name) => name },
    { title: 'STATE', cell: () => 'active' },
  ];
  expect(table(columns, ['東京一', 'oslo']).slice(1)).toEqual(['東京一  active', 'oslo    active']);
});
