import { renderReference } from '../../scripts/reference/pages';
import { toyProvider } from '../support/toy-provider/provider';

const box = 'resources/toy_box.md';

test.each([
  { page: 'README.md', line: '- [`toy_scale`](data-sources/toy_scale.md): Weighs a box.' },
  { page: 'provider.md', line: '- `owner` (string, sensitive): Has no effect.' },
  { page: box, line: 'In TypeScript: `Resource toy_box`' },
  { page: box, line: 'To import one, run `terraform import toy_box.example ID`. The id is `<name>`.' },
  { page: box, line: '- `name` (string, required): Names the file. Changing it replaces the resource.' },
  { page: box, line: '- `weight` (number): In kilograms. Default: `0.1`.' },
  { page: box, line: '- `tags` (list of strings): Free text. **Deprecated.** Use "labels" instead.' },
  { page: box, line: '- `color` (string): Its color. Allowed: `"red"`, `"blue"`.' },
  { page: box, line: '- [`hinge`](#lidhinge) (block): Its hinge.' },
  { page: box, line: '## `lid.hinge`' },
  { page: box, line: '- [`keys`](#keys) (list of objects): Its keys.' },
])('$page has the line $line', async ({ page, line }) => {
  const pages = await renderReference(toyProvider, (kind, type) => `${kind} ${type}`);
  expect(pages.get(page).split('\n')).toContain(line);
});
