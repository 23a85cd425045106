import type { Format } from './fields';
import { base64, fromBase64, textOf, toBase64 } from './formats';

// These values mostly come from file(). A checkout on Windows must not restart or replace machines, and neither Go's
// PEM reader nor cloud-init looks past a byte order mark.

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, '');

/** PEM text without its byte order mark, Windows line ends and blank lines. */
export function tidyPem(text: string): string {
  return withoutMark(text)
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .join('\n');
}

const samePem = (a: string, b: string): boolean => tidyPem(a) === tidyPem(b);

/** PEM text on both sides. */
export const pem: Format<string> = { same: samePem, toApi: withoutMark };

/** PEM text here, base64 of it in the API. */
export const pemEncodedInApi: Format<string> = {
  same: samePem,
  toApi: (text) => toBase64(withoutMark(text)),
  fromApi: (json) => fromBase64(textOf(json)),
};

/** Base64 of PEM text here, the text in the API. */
export const pemDecodedInApi: Format<string> = {
  ...base64,
  same: (a, b) => samePem(fromBase64(a).trim(), fromBase64(b).trim()),
  toApi: (encoded) => withoutMark(fromBase64(encoded)),
  fromApi: (json) => toBase64(textOf(json)),
};

/** Line ends mean nothing in a cloud-config document, which is YAML. In a script they do. */
function tidyUserData(text: string): string {
  const content = withoutMark(text);
  return content.startsWith('#cloud-config') ? content.replaceAll('\r\n', '\n') : content;
}

/** What cloud-init is given. */
export const userData: Format<string> = { same: (a, b) => tidyUserData(a) === tidyUserData(b), toApi: withoutMark };
