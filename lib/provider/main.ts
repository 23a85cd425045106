import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createService } from '../plugin/create-service';
import { serve } from '../plugin/protocol/serve';
import { provider } from './index';

// The build puts the encoded schema beside the bundle.
serve(createService(provider), { schemaReply: () => readFileSync(join(__dirname, 'schema.bin')) });
