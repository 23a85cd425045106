import { RancherClient } from '../../lib/rancher/client';
import { ManualClock } from '../support/manual-clock';
import { connect } from '../rancher/loopback';
import { MINUTE, rawRancher } from '../simulator/raw-rancher';

const configuredInterval = process.env.RANCHER_POLL_INTERVAL;
beforeEach(() => delete process.env.RANCHER_POLL_INTERVAL);
afterEach(() => jest.restoreAllMocks());
afterAll(() => Object.assign(process.env, configuredInterval && { RANCHER_POLL_INTERVAL: configuredInterval }));

/**
 * A simulator that keeps step with the clock of the waits, so that what a wait sees does not depend on how busy
 * the machine is. `hurry` is the simulated seconds that pass in a second of waiting, and `skipMs` pass on top
 * of that after the first look.
 */
export async function inStep({ hurry = 20, skipMs = 0, ...options } = {}) {
  const rancher = await rawRancher(options);
  let inFlight = 0;
  const { request } = RancherClient.prototype;
  jest.spyOn(RancherClient.prototype, 'request').mockImplementation(function (...call) {
    inFlight++;
    return request.apply(this, call).finally(() => inFlight--);
  });
  const clock = new ManualClock({
    isBusy: () => inFlight > 0,
    onAdvance: (ms) => rancher.advance(ms * hurry + (clock.now() === 0 ? skipMs : 0)),
  });
  const clientOf = (tokenKey) => connect(rancher.sim.url, { tokenKey });
  const states = [];
  const controls = {
    clock,
    timeoutMs: (30 * MINUTE) / hurry,
    onProgress: ({ state }) => states.at(-1) !== state && states.push(state),
  };
  return {
    ...rancher,
    client: clientOf(rancher.sim.token),
    clientOf,
    clock,
    controls,
    states,
    /** Resolves to the result of a wait, or to its error. */
    outcome: (wait) => clock.run(wait).catch((error) => error),
  };
}
