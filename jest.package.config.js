module.exports = {
  ...require('./jest.config'),
  roots: ['<rootDir>/test/package'],
  testPathIgnorePatterns: [],
  globalSetup: '<rootDir>/test/package/setup.ts',
  testTimeout: 900_000,
};
