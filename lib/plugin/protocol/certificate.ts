import { generateKeyPairSync, sign } from 'node:crypto';

// Terraform starts the provider several times a run, and an X.509 library takes longer to load than Node takes to
// start. The certificate always has the same shape, so it is spelled out here in DER; Node does the cryptography.

const OID = { commonName: '550403', altName: '551d11', basicConstraints: '551d13', ecdsaSha256: '2a8648ce3d040302' };
const HOST = Buffer.from('localhost');

export interface Identity {
  /** In DER. */
  readonly certificate: Buffer;
  /** In PEM. */
  readonly key: string;
}

/** A self-signed certificate for `localhost`. Terraform pins it, and its key dies with this process. */
export function createIdentity(): Identity {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const algorithm = sequence(oid(OID.ecdsaSha256));
  const name = sequence(set(sequence(oid(OID.commonName), utf8String(HOST))));
  const content = sequence(
    explicit(0, integer(2)), // Version 3.
    integer(1),
    algorithm,
    name,
    sequence(utcTime('700101000000Z'), generalizedTime('99991231235959Z')), // No clock can make it invalid.
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
    explicit(
      3,
      sequence(
        sequence(oid(OID.basicConstraints), octetString(sequence(TRUE))), // It is its own authority.
        sequence(oid(OID.altName), octetString(sequence(dnsName(HOST)))),
      ),
    ),
  );
  return {
    certificate: sequence(content, algorithm, bitString(sign('sha256', content, privateKey))),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

function element(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const size = content.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.of(tag, ...length), content]);
}

const TRUE = element(0x01, Buffer.of(0xff));
const integer = (value: number): Buffer => element(0x02, Buffer.of(value));
const bitString = (bytes: Buffer): Buffer => element(0x03, Buffer.of(0), bytes);
const octetString = (bytes: Buffer): Buffer => element(0x04, bytes);
const oid = (hex: string): Buffer => element(0x06, Buffer.from(hex, 'hex'));
const utf8String = (text: Buffer): Buffer => element(0x0c, text);
const utcTime = (time: string): Buffer => element(0x17, Buffer.from(time));
const generalizedTime = (time: string): Buffer => element(0x18, Buffer.from(time));
const sequence = (...parts: Buffer[]): Buffer => element(0x30, ...parts);
const set = (member: Buffer): Buffer => element(0x31, member);
const dnsName = (host: Buffer): Buffer => element(0x82, host);
const explicit = (position: number, content: Buffer): Buffer => element(0xa0 + position, content);
