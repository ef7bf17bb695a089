import { splitWords } from './parts.ts';

/** By kind in lower case. The server lists short names in its discovery documents, and not in its OpenAPI document. */
export const BUILT_IN_SHORT_NAMES: ReadonlyMap<string, string[]> = new Map(
  splitWords(`
    certificatesigningrequest:csr componentstatus:cs configmap:cm cronjob:cj customresourcedefinition:crd:crds
    daemonset:ds deployment:deploy endpoints:ep event:ev horizontalpodautoscaler:hpa ingress:ing ipaddress:ip
    limitrange:limits namespace:ns networkpolicy:netpol node:no persistentvolume:pv persistentvolumeclaim:pvc pod:po
    poddisruptionbudget:pdb priorityclass:pc replicaset:rs replicationcontroller:rc resourcequota:quota service:svc
    serviceaccount:sa statefulset:sts storageclass:sc volumeattributesclass:vac`).map((entry) => {
    const [kind = '', ...shortNames] = entry.split(':');
    return [kind, shortNames];
  }),
);
