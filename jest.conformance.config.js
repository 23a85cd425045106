module.exports = {
  ...require('./jest.config'),
  roots: ['<rootDir>/test/conformance'],
  testPathIgnorePatterns: [],
  globalSetup: '<rootDir>/test/support/conformance-setup.ts',
  testTimeout: 300_000,
};
