import { createService } from '../../../lib/plugin/create-service';
import { serve } from '../../../lib/plugin/protocol/serve';
import { vsphereStandIn } from './provider';

serve(createService(vsphereStandIn));
