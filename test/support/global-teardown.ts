import { rmSync } from 'node:fs';

export default function globalTeardown() {
  rmSync(process.env.TEST_SCRATCH, { recursive: true, force: true });
}
