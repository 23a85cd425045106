import { Fn } from 'cdktf';
import type { ChartValues } from '../clusters/helm';
import { prune } from '../core/objects';
import { holdsToken, quoted } from '../core/text';
import { VsphereCredential, type VsphereLogin } from '../credentials';
import { commaList } from '../machines/lists';
import { isVsphere, type Machine } from '../machines/machine';
import { datacenterOf } from '../machines/vsphere';

export interface VsphereStorageClass {
  /** @default 'vsphere-csi-sc' */
  readonly name?: string;

  /** @default true */
  readonly isDefault?: boolean;

  /** @default - none */
  readonly storagePolicy?: string;

  /**
   * Such as `ds:///vmfs/volumes/…/`.
   *
   * @default - any datastore that all nodes share
   */
  readonly datastoreUrl?: string;

  /**
   * Lets volumes grow, which also runs the resizer.
   *
   * @default false
   */
  readonly allowVolumeExpansion?: boolean;

  /** @default 'Delete' */
  readonly reclaimPolicy?: 'Delete' | 'Retain';
}

export interface VsphereCloudProvider {
  /**
   * Needed when the pools' credential comes from elsewhere, since Rancher gives no password back.
   *
   * @default - that of the first vSphere pool's credential
   */
  readonly login?: VsphereLogin;

  /** @default - those of the pools */
  readonly datacenters?: readonly string[];

  /**
   * Checks vCenter's certificate, which the charts' images must then trust.
   *
   * @default false
   */
  readonly verifyCertificate?: boolean;

  /**
   * The storage class that the CSI brings, or `false` for none.
   *
   * @default - see each option
   */
  readonly storageClass?: false | VsphereStorageClass;
}

type Values = Record<string, ChartValues>;

export interface VsphereCharts {
  readonly plain: Values;
  readonly secret: Values;
  /** What is still to be said. */
  readonly missing: string[];
}

const [CPI, CSI] = ['rancher-vsphere-cpi', 'rancher-vsphere-csi'];

export function vsphereCharts(
  settings: VsphereCloudProvider,
  all: readonly Machine[],
  hasWindows: boolean,
): VsphereCharts {
  const machines = all.filter(isVsphere);
  const login =
    settings.login ??
    machines.map(({ credential }) => credential).find((each) => each instanceof VsphereCredential)?.login;
  const datacenters = settings.datacenters
    ? commaList(settings.datacenters)
    : commaList([...new Set(machines.flatMap((machine) => datacenterOf(machine) ?? []))].map(withoutRoot));
  const vCenter = { host: login?.vcenter, port: login?.port, datacenters };
  const secret = { vCenter: { username: login?.username, password: login?.password } };
  const { storageClass = {}, verifyCertificate = false } = settings;
  const expands = (storageClass && storageClass.allowVolumeExpansion) || undefined;
  return {
    plain: prune({
      [CPI]: { vCenter: { ...vCenter, insecureFlag: !verifyCertificate } },
      [CSI]: {
        vCenter: { ...vCenter, insecureFlag: verifyCertificate ? '0' : '1' },
        storageClass: storageClass ? storageClassValues(storageClass) : { enabled: false },
        csiController: { csiResizer: { enabled: expands } },
        onlineVolumeExtend: { enabled: expands },
        csiWindowsSupport: { enabled: hasWindows || undefined },
      },
    }),
    secret: prune({ [CPI]: secret, [CSI]: secret }),
    missing: [
      ...(login
        ? []
        : [
            `The vSphere CPI and CSI have no vCenter login. Give a pool a VsphereCredential that is declared in this app, or set 'vsphereCloudProvider.login'.`,
          ]),
      ...(datacenters
        ? []
        : [
            `The vSphere CPI and CSI have no datacenter. Set 'datacenter' on a pool's machine, or 'vsphereCloudProvider.datacenters'.`,
          ]),
    ],
  };
}

function withoutRoot(path: string): string {
  return holdsToken(path) ? Fn.trimprefix(quoted(path), '/') : path.replace(/^\//, '');
}

function storageClassValues({ storagePolicy, datastoreUrl, ...alike }: VsphereStorageClass): ChartValues {
  return { ...alike, storagePolicyName: storagePolicy, datastoreURL: datastoreUrl };
}
