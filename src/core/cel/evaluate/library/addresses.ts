/** Kubernetes' IP and CIDR libraries, which follow Go's `netip`. */

import { IP_ADDRESS } from '../../../pattern/grammars.ts';
import type { Library } from './library.ts';
import { LibraryValue, throwEvaluationError } from './library.ts';

const [IPV4, IPV6] = [new RegExp(`^${IP_ADDRESS[4]}$`), new RegExp(`^${IP_ADDRESS[6]}$`)];

const joinBits = (parts: string[], width: bigint, prefix: string): bigint =>
  parts.reduce((bits, part) => (bits << width) | BigInt(prefix + part), 0n);

class IpAddress extends LibraryValue {
  readonly bits: bigint;
  readonly width: 32 | 128;

  constructor(bits: bigint, width: 32 | 128) {
    super();
    this.bits = bits;
    this.width = width;
  }

  /** Returns the canonical form. IPv6 is lowercase, with the longest run of zero groups compressed to `::`. */
  getIdentity(): string {
    const [count, size] = this.width === 32 ? [4, 8] : [8, 16];
    const parts = Array.from({ length: count }, (_, index) =>
      BigInt.asUintN(size, this.bits >> BigInt(size * (count - 1 - index))),
    );
    if (this.width === 32) return parts.join('.');
    const text = parts.map((part) => part.toString(16)).join(':');
    const [longest] = [...text.matchAll(/\b0(?::0)+\b/g)].sort((a, b) => b[0].length - a[0].length);
    if (!longest) return text;
    return `${text.slice(0, Math.max(longest.index - 1, 0))}::${text.slice(longest.index + longest[0].length + 1)}`;
  }

  /** Returns the address with every bit after the first `prefixLength` cleared. */
  applyMask(prefixLength: number): IpAddress {
    const hostBitCount = BigInt(this.width - prefixLength);
    return new IpAddress((this.bits >> hostBitCount) << hostBitCount, this.width);
  }
}

class Cidr extends LibraryValue {
  readonly address: IpAddress;
  readonly prefixLength: number;

  constructor(address: IpAddress, prefixLength: number) {
    super();
    this.address = address;
    this.prefixLength = prefixLength;
  }

  getIdentity(): string {
    return `${this.address.getIdentity()}/${this.prefixLength}`;
  }

  contains(other: IpAddress): boolean {
    return (
      other.width === this.address.width &&
      other.applyMask(this.prefixLength).bits === this.address.applyMask(this.prefixLength).bits
    );
  }
}

/** Returns undefined for invalid `text`, which in Kubernetes includes zones, leading zeros and IPv4-mapped IPv6. */
function parseIpAddress(text: string): IpAddress | undefined {
  if (IPV4.test(text)) return new IpAddress(joinBits(text.split('.'), 8n, ''), 32);
  if (!IPV6.test(text)) return undefined;
  const hexText = text.replace(/[^:]*\..*/, (tail) =>
    joinBits(tail.split('.'), 8n, '').toString(16).padStart(8, '0').replace(/..../, '$&:'),
  );
  const [head = [], tail = []] = hexText.split('::').map((side) => side.split(':').filter(Boolean));
  const bits = joinBits([...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail], 16n, '0x');
  return bits >> 32n === 0xffffn ? undefined : new IpAddress(bits, 128);
}

function parseCidr(text: string): Cidr | undefined {
  const [, host = '', length] = /^(.*)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const address = parseIpAddress(host);
  return address && Number(length) <= address.width ? new Cidr(address, Number(length)) : undefined;
}

const requireIpAddress = (text: string): IpAddress =>
  parseIpAddress(text) ?? throwEvaluationError('invalid IP address');
const requireCidr = (text: string): Cidr => parseCidr(text) ?? throwEvaluationError('invalid CIDR');

const createRangePredicate =
  (...networks: string[]) =>
  (address: IpAddress): boolean =>
    networks.some((network) => requireCidr(network).contains(address));

const containsCidr = (outer: Cidr, inner: Cidr): boolean =>
  outer.prefixLength <= inner.prefixLength && outer.contains(inner.address);

const isUnspecified = createRangePredicate('0.0.0.0/32', '::/128');
const isLoopback = createRangePredicate('127.0.0.0/8', '::1/128');
const isLinkLocalUnicast = createRangePredicate('169.254.0.0/16', 'fe80::/10');
const isMulticastOrBroadcast = createRangePredicate('224.0.0.0/4', 'ff00::/8', '255.255.255.255/32');

export const ADDRESSES: Library = {
  types: { IP: IpAddress, CIDR: Cidr },
  functions: {
    'isIP(string): bool': (text: string) => parseIpAddress(text) !== undefined,
    'ip(string): IP': requireIpAddress,
    'ip_isCanonical(string): bool': (text: string) => requireIpAddress(text).getIdentity() === text,
    'string(IP): string': (address: IpAddress) => address.getIdentity(),
    'IP.family(): int': ({ width }: IpAddress) => (width === 32 ? 4n : 6n),
    'IP.isUnspecified(): bool': isUnspecified,
    'IP.isLoopback(): bool': isLoopback,
    'IP.isLinkLocalUnicast(): bool': isLinkLocalUnicast,
    'IP.isLinkLocalMulticast(): bool': (address: IpAddress) =>
      createRangePredicate('224.0.0.0/24')(address) || ((address.bits >> 112n) & 0xff0fn) === 0xff02n,
    'IP.isGlobalUnicast(): bool': (address: IpAddress) =>
      ![isUnspecified, isLoopback, isLinkLocalUnicast, isMulticastOrBroadcast].some((test) => test(address)),

    'isCIDR(string): bool': (text: string) => parseCidr(text) !== undefined,
    'cidr(string): CIDR': requireCidr,
    'string(CIDR): string': (network: Cidr) => network.getIdentity(),
    'CIDR.ip(): IP': ({ address }: Cidr) => address,
    'CIDR.prefixLength(): int': ({ prefixLength }: Cidr) => BigInt(prefixLength),
    'CIDR.masked(): CIDR': ({ address, prefixLength }: Cidr) => new Cidr(address.applyMask(prefixLength), prefixLength),
    'CIDR.containsIP(IP): bool': (network: Cidr, address: IpAddress) => network.contains(address),
    'CIDR.containsIP(string): bool': (network: Cidr, text: string) => network.contains(requireIpAddress(text)),
    'CIDR.containsCIDR(CIDR): bool': containsCidr,
    'CIDR.containsCIDR(string): bool': (network: Cidr, text: string) => containsCidr(network, requireCidr(text)),
  },
};
