module.exports = {
  ...require('./jest.config'),
  roots: ['<rootDir>/test/conformance'],
  testPathIgnorePatterns: [],
  globalSetup: '<rootDir>/test/support/conformance-setup.ts',
  setupFilesAfterEnv: [],
  reporters: ['default'],
  maxWorkers: 2,
  testTimeout: 300_000,
};
