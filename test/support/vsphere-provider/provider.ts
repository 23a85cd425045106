import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Provider } from '../../../lib/plugin/definitions';
import { block, blocks, bool, int, string, stringList, stringMap } from '../../../lib/plugin/schema/fields';
import { boot } from './guest';

const [required, output] = [{ required: true }, { output: true }];
const fileOf = (name) => `${name}.vm`;

function save(machine) {
  writeFileSync(fileOf(machine.name), JSON.stringify(machine));
  return machine;
}

const hardware = (options) => ({
  guest_id: string('The operating system.', options),
  firmware: string('BIOS or EFI.', options),
  efi_secure_boot_enabled: bool('Secure boot.', options),
  scsi_type: string('The disk controller.', options),
});

const diskFields = (options) => ({
  size: int('In gibibytes.', options),
  thin_provisioned: bool('Grows on demand.', options),
  eagerly_scrub: bool('Zeroed at once.', options),
});

const virtualMachine = {
  description: 'A machine, kept as a file in the working directory. The one that SLOW_MACHINE names does not boot.',
  fields: {
    id: string('Its UUID.', output),
    default_ip_address: string('Its address.', output),
    name: string('Names the file.', required),
    folder: string('Its folder.'),
    tags: stringList('Its tags.'),
    resource_pool_id: string('Its resource pool.', required),
    datastore_id: string('Its datastore.'),
    num_cpus: int('Its processors.'),
    memory: int('In mebibytes.'),
    enable_disk_uuid: bool('Shows disk ids to the guest.'),
    ...hardware({}),
    extra_config: stringMap('Advanced parameters. Nothing here marks them as sensitive.'),
    clone: block('Its source.', { template_uuid: string('The template.', { ...required, forceNew: true }) }),
    network_interface: blocks('Its cards.', { network_id: string('The network.', required) }),
    disk: blocks('Its disks.', {
      label: string('Its name.', required),
      unit_number: int('Its slot.'),
      ...diskFields({}),
    }),
  },
  async create({ planned }) {
    const machine = save({ ...planned, id: randomUUID(), default_ip_address: '192.0.2.50' });
    if (machine.name !== process.env.SLOW_MACHINE) await boot(machine);
    return machine;
  },
  read: async ({ name }) => (existsSync(fileOf(name)) ? JSON.parse(readFileSync(fileOf(name), 'utf8')) : null),
  update: async ({ planned }) => save(planned),
  delete: async ({ name }) => rmSync(fileOf(name)),
};

const lookup =
  (fields = {}, describe = (_name) => ({})) =>
  async () => ({
    description: 'Finds whatever is asked for.',
    fields: {
      id: string('Made from the name.', output),
      name: string('Its name or path.', required),
      datacenter_id: string('Where to look.'),
      ...fields,
    },
    read: async ({ name }) => ({ id: `id:${name}`, ...describe(name) }),
  });

/** Templates of different names differ in all that a clone takes from them. */
function describeTemplate(name) {
  const isOld = name.includes('22.04');
  return {
    guest_id: isOld ? 'ubuntu64Guest' : 'other5xLinux64Guest',
    firmware: isOld ? 'bios' : 'efi',
    efi_secure_boot_enabled: !isOld,
    scsi_type: isOld ? 'lsilogic' : 'pvscsi',
    disks: [{ size: isOld ? 20 : 30, thin_provisioned: isOld, eagerly_scrub: !isOld }],
  };
}

/** Stands in for the vSphere provider, with just the attributes that the constructs use. It talks to no vCenter. */
export const vsphereStandIn: Provider<null> = {
  description: 'Machines that read their cloud-init and join the simulator.',
  fields: {
    vsphere_server: string('Has no effect.'),
    user: string('Has no effect.', required),
    password: string('Has no effect.', required),
  },
  resources: { vsphere_virtual_machine: async () => virtualMachine },
  dataSources: {
    vsphere_datacenter: lookup(),
    vsphere_datastore: lookup(),
    vsphere_network: lookup(),
    vsphere_resource_pool: lookup(),
    vsphere_virtual_machine: lookup(
      { ...hardware(output), disks: blocks('Its disks.', diskFields(output), output) },
      describeTemplate,
    ),
  },
  configure: () => null,
};
