/** Certificate requests and trust bundles. Follows pkg/apis/certificates/validation, except for X.509 parsing. */

import { DNS_LABEL, DNS_SUBDOMAIN } from '../../pattern/grammars.ts';
import {
  atLeast,
  atLeastOneOf,
  between,
  check,
  EMPTY_IS_SET,
  exactlyOneOf,
  excludesField,
  matching,
  oneOf,
  REQUIRED,
  type RuleTable,
  UNIQUE,
  validateOnlyCheck,
} from '../parts.ts';
import { FILE_PATH, isSubdomain } from '../values.ts';

const { raw } = String;

const KEY_USAGES =
  `signing,digital signature,content commitment,key encipherment,key agreement,data encipherment,cert sign,
  crl sign,encipher only,decipher only,any,server auth,client auth,code signing,email protection,s/mime,ipsec end system,
  ipsec tunnel,ipsec user,timestamping,ocsp signing,microsoft sgc,netscape sgc`.split(/,\s*/);

const SIGNER_NAME = matching(
  raw`${DNS_LABEL}(\.${DNS_LABEL})+/${DNS_SUBDOMAIN}`,
  'a domain and a name, such as example.com/signer',
);

const DAY_SECONDS = 86_400;

/** Returns CEL that is true if the expression `text` has a PEM block of `type`. */
const containsPemBlock = (text: string, type: string): string =>
  `(${text}.contains('-----BEGIN ${type}-----') && ${text}.contains('-----END ${type}-----'))`;

const BUNDLE_NAME_PREFIX = "self.?spec.?signerName.optMap(signer, signer.replace('/', ':') + ':').orValue('')";

export const CERTIFICATES: RuleTable = {
  'certificates.CertificateSigningRequestSpec': {
    request: validateOnlyCheck(
      containsPemBlock('string(it)', 'CERTIFICATE REQUEST'),
      'must be a base64-encoded PEM block of type CERTIFICATE REQUEST',
    ),
    signerName: [
      SIGNER_NAME,
      check("it != 'kubernetes.io/legacy-unknown'", 'must not be kubernetes.io/legacy-unknown'),
    ],
    usages: [REQUIRED, UNIQUE],
    'usages.*': { values: KEY_USAGES },
    expirationSeconds: atLeast(600),
  },
  'certificates.ClusterTrustBundle': {
    'metadata.name': check(
      `[${BUNDLE_NAME_PREFIX}].all(prefix, it.startsWith(prefix) && ${isSubdomain('it.substring(size(prefix))')})`,
      'must be a DNS subdomain, with the prefix example.com:signer: if spec.signerName is example.com/signer',
    ),
    'spec.signerName': SIGNER_NAME,
    'spec.trustBundle': check(containsPemBlock('it', 'CERTIFICATE'), 'must have a PEM block of type CERTIFICATE'),
  },

  'core.ClusterTrustBundleProjection': {
    self: exactlyOneOf('name signerName'),
    name: validateOnlyCheck(
      isSubdomain("it.substring(it.lastIndexOf(':') + 1)"),
      'must be the name of a ClusterTrustBundle',
    ),
    signerName: [SIGNER_NAME, EMPTY_IS_SET],
    path: FILE_PATH,
    labelSelector: excludesField('name'),
  },
  'core.PodCertificateProjection': {
    self: atLeastOneOf('credentialBundlePath keyPath certificateChainPath'),
    'credentialBundlePath keyPath certificateChainPath': FILE_PATH,
    signerName: SIGNER_NAME,
    keyType: oneOf('RSA3072 RSA4096 ECDSAP256 ECDSAP384 ECDSAP521 ED25519'),
    maxExpirationSeconds: [
      between(3600, 91 * DAY_SECONDS),
      validateOnlyCheck(
        raw`it <= ${DAY_SECONDS} || !self.signerName.matches(r'^([^/]*\.)?kubernetes\.io/')`,
        `must be at most ${DAY_SECONDS} for a kubernetes.io signer`,
      ),
    ],
  },
};
