import type { HintRule } from './rule.ts';

// prettier-ignore
export const CLOUD: readonly HintRule[] = [
  {
    name: 'aws credentials', on: 'error', pattern: /Unable to locate credentials|\((?:InvalidClientTokenId|ExpiredToken\w{0,9})\)/,
    hint: "The AWS credentials are missing, wrong or expired. They are read on the machine where the task runs, as the task's user. Check the AWS profile and environment variables there.",
  },
  {
    name: 'aws permission', on: 'error', pattern: /\(UnauthorizedOperation\) when calling|is not authorized to perform: /,
    hint: 'AWS accepted the credentials, but a policy does not allow this action. Run `aws sts get-caller-identity` with the same credentials to see which user or role they belong to, and check its policies.',
  },
  {
    name: 'webhook', on: 'error', pattern: /failed calling webhook/,
    hint: 'The Kubernetes API server could not call an admission webhook. If the webhook has only just been installed, wait until its pods are ready, or retry the task with `until`.',
  },
  {
    name: 'unknown kind', on: 'error', pattern: /Failed to find exact match for |no matches for kind \\?"|the server doesn't have a resource type/,
    hint: 'The cluster does not know this `kind` at this `apiVersion`. Either its CRD is not installed yet, or that API version has been removed. `kubectl api-resources` lists what the cluster has.',
  },
  {
    name: 'kubeconfig', on: 'error', pattern: /Invalid kube-config file|connection to the server localhost:8080 was refused/,
    hint: "No usable kubeconfig was found. It must be on the machine where the task runs, and `become` changes whose home is searched. Give its path in the module's `kubeconfig` option, or in `KUBECONFIG` for kubectl.",
  },
  {
    name: 'api server', on: 'error', pattern: /The connection to the server \S{1,260} was refused/,
    hint: 'The Kubernetes API server is down or still starting, or the kubeconfig has the wrong address. Check the address, and then the logs of the kubelet and the API server on the control plane.',
  },
  {
    name: 'cluster certificate', on: 'error', pattern: /Unable to connect to the server: (?:tls: failed to verify certificate: )?x509: /,
    hint: "The API server's certificate could not be verified. The kubeconfig may be from an earlier cluster or use an address that the certificate does not list, or the certificate may have expired.",
  },
  {
    name: 'cluster login', on: 'error', pattern: /You must be logged in to the server/,
    hint: 'The cluster rejected the token or client certificate, which may have expired. Log in again, and check that `kubectl config current-context` names the right cluster.',
  },
  {
    name: 'cluster permission', on: 'error', pattern: /forbidden: User \\{0,4}"[^\n]{1,200} cannot \w+ /,
    hint: 'This user or service account has no RBAC role that allows the action. Check that the kubeconfig uses the right context, and see what is allowed with `kubectl auth can-i --list`.',
  },
];
