import type { HintRule } from './rule.ts';

// prettier-ignore
export const CLOUD: readonly HintRule[] = [
  {
    name: 'aws credentials', on: 'error', pattern: /Unable to locate credentials|\((?:InvalidClientTokenId|ExpiredToken\w{0,9})\)/,
    hint: 'The AWS credentials are missing, wrong or expired. They are read where the task runs, and as its user: check the profile and the environment.',
  },
  {
    name: 'aws permission', on: 'error', pattern: /\(UnauthorizedOperation\) when calling|is not authorized to perform: /,
    hint: 'A policy does not allow this AWS identity that action. See which identity it is with aws sts get-caller-identity.',
  },
  {
    name: 'webhook', on: 'error', pattern: /failed calling webhook/,
    hint: 'The API server could not call an admission webhook. If the webhook was only just installed, wait until its pods are ready, or retry the task with `until`.',
  },
  {
    name: 'unknown kind', on: 'error', pattern: /Failed to find exact match for |no matches for kind \\?"|the server doesn't have a resource type/,
    hint: 'The cluster does not know this kind at this apiVersion. Its CRD or operator is not installed yet, or that version of the API was removed.',
  },
  {
    name: 'kubeconfig', on: 'error', pattern: /Invalid kube-config file|connection to the server localhost:8080 was refused/,
    hint: 'No kubeconfig was found. It is looked for on the host and for the user that the task runs as, so name it with kubeconfig or KUBECONFIG.',
  },
  {
    name: 'api server', on: 'error', pattern: /The connection to the server \S{1,260} was refused/,
    hint: "The cluster's API server is down or still starting, or the kubeconfig has the wrong address. Check the kubelet and the control plane's logs.",
  },
  {
    name: 'cluster certificate', on: 'error', pattern: /Unable to connect to the server: (?:tls: failed to verify certificate: )?x509: /,
    hint: "The kubeconfig does not fit the API server's certificate. It may be from an earlier cluster or use another address, or the certificate expired.",
  },
  {
    name: 'cluster login', on: 'error', pattern: /You must be logged in to the server/,
    hint: "The cluster did not accept the token or certificate, which may have expired. Log in again, and check the kubeconfig's context.",
  },
  {
    name: 'cluster permission', on: 'error', pattern: /forbidden: User \\{0,4}"[^\n]{1,200} cannot \w+ /,
    hint: "This user or service account has no role that allows it. Check the kubeconfig's context, and ask with kubectl auth can-i.",
  },
];
