import { type Operation, OPERATION_TITLES, OPERATIONS } from '../operations';
import { sameSpec } from '../same-spec';
import type { Verdict } from '../verdict';
import type { ControlPlane, ProvisionedEvidence, ProvisioningCluster } from './objects';
import { checkRotation } from './rotation';

/** The day-2 operations in a cluster's spec. They stay there after they have run. */
export function requestedOperations({ spec }: ProvisioningCluster): Operation[] {
  return OPERATIONS.filter((operation) => !sameSpec(spec?.rkeConfig?.[operation], undefined));
}

/**
 * Each operation is judged by its own phase, because the cluster turns ready again even after a failed one.
 * A failure counts only for the operations in `decisive`.
 */
export function checkOperations(
  evidence: ProvisionedEvidence,
  decisive: readonly Operation[] = OPERATIONS,
): Verdict | undefined {
  const { cluster, controlPlane } = evidence;
  if (!controlPlane) return undefined;
  for (const operation of requestedOperations(cluster)) {
    const title = OPERATION_TITLES[operation];
    const phase = phaseOf(operation, cluster, controlPlane);
    if (!phase) {
      const isRotation = operation === 'rotateCertificates';
      const underWay = isRotation ? checkRotation(evidence, decisive.includes(operation)) : undefined;
      return underWay ?? { state: 'submitted', reason: `waiting for ${title}` };
    }
    if (phase === 'Failed' && decisive.includes(operation)) {
      const nextStep = `Find the cause in the provisioning log. Raise the generation of ${operation} to try again, or remove the request.`;
      return { state: 'failed', reason: `${title} failed`, nextStep };
    }
    if (!['Finished', 'Done', 'Failed'].includes(phase)) {
      return { state: 'progressing', reason: `${title} is in phase ${phase}` };
    }
  }
  return undefined;
}

/** Nothing, as long as the status still describes an earlier request. */
function phaseOf(operation: Operation, { spec }: ProvisioningCluster, { status }: ControlPlane): string | undefined {
  const request = spec?.rkeConfig?.[operation];
  if (operation === 'rotateCertificates') {
    return (request?.generation ?? 0) === (status?.certificateRotationGeneration ?? 0) ? 'Done' : undefined;
  }
  return sameSpec(request, status?.[operation]) ? status?.[`${operation}Phase`] : undefined;
}
