import { pathSteps } from '../../../lib/plugin/protocol/paths';
import { boxFields } from '../../support/toy-provider/provider';

const name = (attribute_name) => ({ attribute_name });
const index = (element_key_int) => ({ element_key_int });

test.each([
  { title: 'ends at a single block without a position', path: ['lid'], steps: [name('lid')] },
  {
    title: 'enters each single block at position 0',
    path: ['lid', 'hinge', 'screws'],
    steps: [name('lid'), index(0), name('hinge'), index(0), name('screws')],
  },
  { title: 'enters an object directly', path: ['timeouts', 'create'], steps: [name('timeouts'), name('create')] },
  { title: 'keeps a position', path: ['item', 2, 'count'], steps: [name('item'), index(2), name('count')] },
  { title: 'points at an element', path: ['tags', 1], steps: [name('tags'), index(1)] },
  {
    title: 'tells a key from a name',
    path: ['labels', 'name'],
    steps: [name('labels'), { element_key_string: 'name' }],
  },
  { title: 'stops at text that holds a document', path: ['name', 'spec', 0], steps: [name('name')] },
  { title: 'gives nothing for a name that is no field', path: ['constructor'], steps: [] },
])('$title', ({ path, steps }) => {
  expect(pathSteps(boxFields, path)).toEqual(steps);
});
