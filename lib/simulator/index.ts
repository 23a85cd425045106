export type { Denial, UserOptions } from './core/auth';
export type { SimulatorOptions } from './core/options';
export type { StateChange } from './core/world';
export type { Fault, FaultHandle } from './http/faults';
export type { LoggedRequest } from './http/request-log';
export { type Simulator, startSimulator } from './simulator';
