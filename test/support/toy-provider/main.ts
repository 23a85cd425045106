import { createService } from '../../../lib/plugin/create-service';
import { serve } from '../../../lib/plugin/protocol/serve';
import { toyProvider } from './provider';

serve(createService(toyProvider));
