/** The functions and operators of the API server's CEL environment. Follows k8s.io/apiserver/pkg/cel/environment. */

import { NAMED_FORMATS } from '../named-formats.ts';
import type { Type } from './types.ts';
import { parseTypes } from './types.ts';

export interface Overload {
  name: string;
  isMethod: boolean;
  /** For a method, the first is the receiver. */
  parameters: Type[];
  result: Type;
  /** The Kubernetes minor version that added it. */
  since: number;
}

/** The newest Kubernetes minor version whose environment is declared here. */
export const NEWEST_RELEASE = 38;

const COMPARABLE = 'int|uint|double|bool|duration|timestamp|string|bytes';

/**
 * Signatures by the Kubernetes minor version that added them, as `receiver:name(parameters) result`. Several names are
 * separated by spaces. After `where`, each alternative is substituted for `$`.
 */
const listSignatures = (): Record<number, string> => ({
  0: `
    ?:(bool, A, A) A
    && ||(bool, bool) bool
    ! @continue(bool) bool
    == !=(A, A) bool
    < <= > >=($, $) bool where ${COMPARABLE}
    < <= > >=(int, $) bool where uint|double
    < <= > >=(uint, $) bool where int|double
    < <= > >=(double, $) bool where int|uint
    +($, $) $ where bytes|double|duration|int|list<A>|string|uint
    +(duration, timestamp) timestamp
    + -(timestamp, duration) timestamp
    -($) $ where double|int
    -($, $) $ where double|duration|int|uint
    -(timestamp, timestamp) duration
    * /($, $) $ where double|int|uint
    %($, $) $ where int|uint
    [](list<A>, int) A
    [](map<A, B>, A) B
    [?](list<A>, int) optional<A>
    [?](map<A, B>, A) optional<B>
    [] [?](optional<list<A>>, int) optional<A>
    [] [?](optional<map<A, B>>, A) optional<B>
    in(A, $) bool where list<A>|map<A, B>
    size($) int where bytes|list<A>|map<A, B>|string
    $:size() int where bytes|list<A>|map<A, B>|string
    type(A) type<A>
    dyn(A) dyn
    bool($) bool where bool|string
    bytes($) bytes where bytes|string
    double($) double where double|int|string|uint
    duration($) duration where duration|int|string
    int($) int where int|double|duration|string|timestamp|uint
    string($) string where string|bool|bytes|double|duration|int|timestamp|uint|IP|CIDR
    timestamp($) timestamp where timestamp|int|string
    uint($) uint where uint|double|int|string
    string:contains endsWith startsWith matches(string) bool
    matches(string, string) bool
    timestamp:getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek($) int where |string
    timestamp:getHours getMinutes getSeconds getMilliseconds($) int where |string
    duration:getHours getMinutes getSeconds getMilliseconds() int

    optional.of optional.ofNonZeroValue(A) optional<A>
    optional.none() optional<A>
    optional<A>:value() A
    optional<A>:hasValue() bool
    optional<A>:or(optional<A>) optional<A>
    optional<A>:orValue(A) A

    string:charAt(int) string
    string:indexOf lastIndexOf($) int where string|string, int
    string:lowerAscii upperAscii trim() string
    string:replace($) string where string, string|string, string, int
    string:split findAll($) list<string> where string|string, int
    string:substring($) string where int|int, int
    string:format(list<dyn>) string
    string:find(string) string
    strings.quote(string) string
    list<string>:join($) string where |string

    list<$>:isSorted() bool where ${COMPARABLE}
    list<$>:min max() $ where ${COMPARABLE}
    list<$>:sum() $ where int|uint|double|duration
    list<A>:indexOf lastIndexOf(A) int
    sets.contains sets.equivalent sets.intersects(list<A>, list<A>) bool

    isURL isQuantity(string) bool
    url(string) URL
    URL:getScheme getHost getHostname getPort getEscapedPath() string
    URL:getQuery() map<string, list<string>>
    quantity(string) Quantity
    sign(Quantity) int
    Quantity:isGreaterThan isLessThan(Quantity) bool
    Quantity:compareTo(Quantity) int
    Quantity:asApproximateFloat() double
    Quantity:asInteger() int
    Quantity:isInteger() bool
    Quantity:add sub($) Quantity where Quantity|int

    Authorizer:path(string) PathCheck
    Authorizer:group(string) GroupCheck
    Authorizer:serviceAccount(string, string) Authorizer
    GroupCheck:resource(string) ResourceCheck
    ResourceCheck:subresource namespace name(string) ResourceCheck
    $:check(string) Decision where PathCheck|ResourceCheck
    Decision:allowed errored() bool
    Decision:error reason() string
    jsonpatch.escapeKey(string) string

    @insert(map<A, B>, $) map<A, B> where A, B|map<A, B>
    list<A>:@sortBy(list<$>) list<A> where ${COMPARABLE}`,
  30: `
    isIP isCIDR ip.isCanonical(string) bool
    ip(string) IP
    IP:family() int
    IP:isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast() bool
    cidr(string) CIDR
    CIDR:containsIP($) bool where string|IP
    CIDR:containsCIDR($) bool where string|CIDR
    CIDR:ip() IP
    CIDR:prefixLength() int
    CIDR:masked() CIDR`,
  31: `
    format.$() Format where ${Object.keys(NAMED_FORMATS).join('|')}
    format.named(string) optional<Format>
    Format:validate(string) optional<list<string>>
    ResourceCheck:fieldSelector labelSelector(string) ResourceCheck`,
  // An upgrade of cel-go added these to 1.33 without the usual delay of one release.
  32: `
    list<A>:first last() optional<A>
    optional.unwrap(list<optional<A>>) list<A>
    list<optional<A>>:unwrapOpt() list<A>`,
  33: `
    semver($) Semver where string|string, bool
    isSemver($) bool where string|string, bool
    Semver:isGreaterThan isLessThan(Semver) bool
    Semver:compareTo(Semver) int
    Semver:major minor patch() int`,
  34: `
    list<A>:slice(int, int) list<A>
    list<list<A>>:flatten() list<A>
    list<dyn>:flatten(int) list<dyn>
    list<$>:sort() list<$> where ${COMPARABLE}
    list<A>:reverse distinct() list<A>
    lists.range(int) list<int>`,
  37: 'dyn:includes(dyn) bool',
  38: 'CIDR:isMask() bool',
});

function parseSignature(line: string, since: number): Overload[] {
  const [template = '', alternatives = ''] = line.trim().split(' where ');
  return alternatives.split('|').flatMap((alternative) => {
    const parts = /^(?:(\w[^:]*):)?(.+)\((.*)\) (.+)$/.exec(template.replaceAll('$', alternative));
    if (!parts) return [];
    const [, receiver = '', names = '', parameterText, resultText] = parts;
    const [result, ...parameters] = parseTypes(`${resultText}, ${receiver}, ${parameterText}`) as [Type, ...Type[]];
    return names.split(' ').map((name) => ({ name, isMethod: receiver !== '', parameters, result, since }));
  });
}

let overloadsByName: Map<string, Overload[]> | undefined;

/** Returns the overloads of the function or method `name` in all releases. */
export function getOverloads(name: string): Overload[] {
  overloadsByName ??= Map.groupBy(
    Object.entries(listSignatures()).flatMap(([since, lines]) =>
      lines.split('\n').flatMap((line) => parseSignature(line, Number(since))),
    ),
    (overload) => overload.name,
  );
  return overloadsByName.get(name) ?? [];
}
