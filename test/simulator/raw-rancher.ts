import { startSimulator } from '../../lib/simulator';

export const SECOND = 1000;
export const MINUTE = 60_000;
export const RKE = 'rancherKubernetesEngineConfig';
const ALL_ROLES = { etcd: true, controlPlane: true, worker: true };

const running = [];
afterEach(() => Promise.all(running.splice(0).map((simulator) => simulator.close())));

/** A simulator whose clock moves only by hand, with a plain HTTP client that shares no code with ours. */
export async function rawRancher(options = {}) {
  const sim = await startSimulator({ speed: 0, ...options });
  running.push(sim);

  async function send(method, path, body?, token = sim.token) {
    const response = await fetch(path.startsWith('/') ? sim.url + path : path, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: typeof body === 'string' ? body : JSON.stringify(body),
      redirect: 'manual',
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  async function succeed(method, path, body?) {
    const answer = await send(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  const get = (path) => succeed('GET', path);
  const post = (path, body?) => succeed('POST', path, body);
  const put = (path, body) => succeed('PUT', path, body);
  const nodes = async (cluster) => (await get(`/v3/nodes?clusterId=${cluster.id}&sort=requestedHostname`)).data;

  /** A cluster with one all-role node and a pool of workers, just created. */
  async function createCluster({ rke = {}, vsphere = {}, workers = 1, ...fields } = {}) {
    const template = await post('/v3/nodetemplates', {
      vmwarevsphereConfig: { creationType: 'template', cloneFrom: '/dc/vm/ubuntu', ...vsphere },
    });
    const cluster = await post('/v3/clusters', { name: 'prod', [RKE]: rke, ...fields });
    const common = { clusterId: cluster.id, nodeTemplateId: template.id };
    await post('/v3/nodepools', { ...common, name: 'main', hostnamePrefix: 'main', ...ALL_ROLES });
    const pool = await post('/v3/nodepools', {
      ...common,
      name: 'work',
      hostnamePrefix: 'work',
      worker: true,
      quantity: workers,
    });
    return { template, cluster, pool, self: cluster.links.self };
  }

  async function activeCluster(settings = {}) {
    const created = await createCluster(settings);
    sim.clock.advance(15 * MINUTE);
    return created;
  }

  /** Collects an object's states from now on, without repeats; `!` marks the error flag. */
  function statesOf({ id }) {
    const states = [];
    sim.onStateChange((change) => {
      const state = change.state + (change.transitioning === 'error' ? '!' : '');
      if (change.id === id && states.at(-1) !== state) states.push(state);
    });
    return states;
  }

  return {
    sim,
    send,
    get,
    post,
    put,
    nodes,
    createCluster,
    activeCluster,
    statesOf,
    advance: (ms) => sim.clock.advance(ms),
  };
}
