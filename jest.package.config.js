module.exports = {
  ...require('./jest.config'),
  roots: ['<rootDir>/test/package'],
  testPathIgnorePatterns: [],
  globalSetup: '<rootDir>/test/package/setup.ts',
  setupFilesAfterEnv: [],
  reporters: ['default'],
  maxWorkers: 2,
  testTimeout: 900_000,
};
