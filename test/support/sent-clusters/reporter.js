const { appendFileSync, existsSync } = require('node:fs');
const { join } = require('node:path');

/** Notes the test files that ran whole. One that failed, or that a name pattern cut short, may not have sent all. */
module.exports = class PassedFiles {
  onTestResult({ path }, { numFailingTests, numPendingTests, testExecError }) {
    const record = process.env.SENT_CLUSTERS;
    if (numFailingTests || numPendingTests || testExecError || !existsSync(record)) return;
    appendFileSync(join(record, 'passed'), `${path}\n`);
  }
};
