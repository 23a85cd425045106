import { startSimulator } from '../../lib/simulator';
import { inProcess } from './in-process';

/** Call it at the top of a test file. The result starts a simulator for one test, with a provider that points at it. */
export function simulatorPerTest() {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map((simulator) => simulator.close())));
  return async (options = {}, settings = {}) => {
    const simulator = await startSimulator({ speed: 5000, ...options });
    started.push(simulator);
    const stored = (table) => simulator.snapshot()[table] ?? [];
    return { simulator, stored, rancher: inProcess(simulator, settings) };
  };
}
