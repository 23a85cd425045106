import { spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { openSync, readFileSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import axios from 'axios';
import { conformanceTool } from '../../scripts/tools/conformance';
import { eventually } from './eventually';
import { scratchFolder } from './scratch';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * A real Kubernetes API server on etcd, both on loopback. `api` is an axios instance with the administrator's token
 * that throws for no status, and `run` starts a further program that ends with them.
 */
export async function startKubeApiserver() {
  const folder = scratchFolder();
  const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
  const children = [];
  const run = (tool, args) => {
    const log = openSync(join(folder, `${tool}.log`), 'w');
    children.push(spawn(conformanceTool(tool), args, { stdio: ['ignore', log, log] }));
  };
  const stop = async () => {
    const running = children.filter((child) => child.exitCode === null);
    await Promise.all(running.map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
  };

  const token = 'conformance-admin';
  const [etcd, peer, url] = [
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
    `https://127.0.0.1:${await freePort()}`,
  ];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = file('service-accounts.key', privateKey.export({ type: 'pkcs1', format: 'pem' }));
  run('etcd', [
    `--data-dir=${join(folder, 'etcd')}`,
    `--listen-client-urls=${etcd}`,
    `--advertise-client-urls=${etcd}`,
    `--listen-peer-urls=${peer}`,
    '--unsafe-no-fsync',
  ]);
  run('kube-apiserver', [
    `--etcd-servers=${etcd}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${new URL(url).port}`,
    `--cert-dir=${folder}`,
    `--token-auth-file=${file('tokens.csv', `${token},admin,admin,system:masters\n`)}`,
    `--service-account-key-file=${key}`,
    `--service-account-signing-key-file=${key}`,
    '--service-account-issuer=https://kubernetes.default.svc',
    '--service-cluster-ip-range=10.43.0.0/16',
    '--endpoint-reconciler-type=none',
  ]);

  const api = axios.create({
    baseURL: url,
    headers: { authorization: `Bearer ${token}` },
    httpsAgent: new Agent({ rejectUnauthorized: false }),
    proxy: false,
    validateStatus: null,
  });
  try {
    await eventually(
      'the API server is ready',
      () =>
        api.get('/readyz').then(
          ({ status }) => status === 200,
          () => false,
        ),
      180_000,
    );
  } catch (error) {
    await stop();
    throw new Error(readFileSync(join(folder, 'kube-apiserver.log'), 'utf8').slice(-2000), { cause: error });
  }
  /** Starts kube-controller-manager with just these controllers. It listens on no port. */
  const runControllers = (names, flags = []) => {
    const kubeconfig = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: url, 'insecure-skip-tls-verify': true } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    };
    run('kube-controller-manager', [
      `--kubeconfig=${file('kubeconfig.json', JSON.stringify(kubeconfig))}`,
      `--controllers=${names.join(',')}`,
      '--leader-elect=false',
      '--secure-port=0',
      ...flags,
    ]);
  };
  return { url, token, api, folder, run, runControllers, stop };
}
