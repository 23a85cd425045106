const { default: Sequencer } = require('@jest/test-sequencer');

const SLOW = /[\\/](faults|e2e|releases)[\\/]/;

/** With no timings yet, as in a fresh clone, Jest starts the largest files first, and ends waiting for a small slow one. */
module.exports = class SlowFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => SLOW.test(b.path) - SLOW.test(a.path));
  }
};
