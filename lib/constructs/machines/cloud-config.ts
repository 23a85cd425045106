import { toYaml, withoutByteOrderMark } from '../core/text';

/** The text of a cloud-config file, or its content as an object. In an object, any token is safe to use. */
export type CloudConfig = string | Readonly<Record<string, unknown>>;

export function cloudConfigText(config: CloudConfig): string {
  return typeof config === 'string' ? withoutByteOrderMark(config) : `#cloud-config\n${toYaml(config)}`;
}
