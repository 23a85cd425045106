import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createService } from '../plugin/create-service';
import { serve } from '../plugin/protocol/serve';
import { provider } from './index';

// Without an export, the bundler takes this file for CommonJS, and wraps each module in a function to call first.
export {};

// As it loads, axios looks at these. That alone makes Node load a second HTTP client, at 5 MiB and 50 ms.
for (const name of ['fetch', 'FormData', 'Headers', 'Request', 'Response', 'ReadableStream'])
  Reflect.deleteProperty(globalThis, name);

// The build puts the encoded schema beside the bundle.
serve(createService(provider), { schemaReply: () => readFileSync(join(__dirname, 'schema.bin')) });
