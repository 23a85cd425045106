import { invalid } from '../../core/errors';
import { objectOf } from '../../core/json';
import { namedId } from '../norman/ids';
import type { V3Type } from '../norman/type';

/** A change to a flag that is not dynamic restarts a real Rancher. */
const FLAGS: Record<string, { default: boolean; dynamic: boolean; lockedValue?: boolean; since?: string }> = {
  'aggregated-roletemplates': { default: false, dynamic: false, lockedValue: false, since: '2.11' },
  'continuous-delivery': { default: true, dynamic: false },
  fleet: { default: true, dynamic: false },
  harvester: { default: true, dynamic: true },
  'istio-virtual-service-ui': { default: true, dynamic: true },
  legacy: { default: false, dynamic: true },
  'multi-cluster-management': { default: true, dynamic: false },
  rke2: { default: true, dynamic: false },
  'token-hashing': { default: false, dynamic: true },
  'unsupported-storage-drivers': { default: false, dynamic: true },
  'v3-public': { default: true, dynamic: false, since: '2.14' },
};

export const feature: V3Type = {
  name: 'feature',
  fields: 'name:dnsLabel,fixed value:bool?,required status:featureStatus,readonly',
  shapes: { featureStatus: 'default:bool description dynamic:bool lockedValue:bool?' },
  methods: ['PUT'],
  id: namedId(),
  beforeUpdate(change, { status }) {
    const { lockedValue } = objectOf(status);
    if (typeof change.value !== 'boolean') throw invalid('InvalidBodyContent', 'must contain value');
    if (typeof lockedValue === 'boolean') {
      throw invalid('InvalidBodyContent', `feature flag cannot be changed from current value: ${lockedValue}`);
    }
  },
  present(view, { status }) {
    view.value ??= objectOf(status).default;
  },
  install(world) {
    for (const [id, { since = '2.7', ...status }] of Object.entries(FLAGS)) {
      if (world.atLeast(since)) world.v3.insert('feature', { id, name: id, status });
    }
  },
};
