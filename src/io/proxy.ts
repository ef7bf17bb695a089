import { Agent as HttpAgent } from 'node:http';
import { type AgentOptions, Agent as HttpsAgent } from 'node:https';
import type { Duplex } from 'node:stream';
import type { Agents } from 'got';
import { SchemacatError } from '../core/problem.ts';

const readVariable = (name: string): string | undefined =>
  process.env[name] || process.env[name.toUpperCase()] || undefined;

/** Defaults the scheme to `http`. Node would ignore a proxy that is not `http://` or `https://`, and connect directly. */
function getProxyUrl(protocol: 'http' | 'https'): string | undefined {
  const proxy = readVariable(`${protocol}_proxy`) || readVariable('all_proxy');
  return proxy?.replace(/^(\w+:\/\/)?/, /^https:\/\//i.test(proxy) ? 'https://' : 'http://');
}

/** As in curl, git, helm and kubectl, a domain also covers its subdomains. Node requires a leading dot for that. */
function getNoProxyList(): string {
  const entries = readVariable('no_proxy')?.match(/[^\s,]+/g) ?? [];
  return entries.flatMap((entry) => [entry, `.${entry}`]).join(',');
}

/** Node leaves the socket of a rejected or pending CONNECT open, which would keep the process alive. */
class DisposingHttpsAgent extends HttpsAgent {
  private readonly disposables: DisposableStack;

  constructor(options: AgentOptions, disposables: DisposableStack) {
    super(options);
    this.disposables = disposables;
  }

  override createConnection(...args: Parameters<HttpsAgent['createConnection']>): Duplex | null | undefined {
    return this.disposables.adopt(super.createConnection(...args), (socket) => socket?.destroy());
  }
}

/**
 * Returns agents for the proxy that the environment configures, or none if there is no proxy.
 * `timeoutMs` bounds the CONNECT handshake, which precedes got's own socket timeout. Disposing of `disposables`
 * closes the tunnels.
 */
export function createProxyAgents(timeoutMs: number, disposables: DisposableStack): Agents {
  const proxyEnv = { HTTP_PROXY: getProxyUrl('http'), HTTPS_PROXY: getProxyUrl('https'), NO_PROXY: getNoProxyList() };
  if (!proxyEnv.HTTP_PROXY && !proxyEnv.HTTPS_PROXY) return {};
  try {
    return {
      http: new HttpAgent({ proxyEnv }),
      https: new DisposingHttpsAgent({ proxyEnv, timeout: timeoutMs }, disposables),
    };
  } catch {
    // The value is omitted because it may contain a password.
    throw new SchemacatError('source', 'HTTP_PROXY, HTTPS_PROXY or ALL_PROXY is not a valid URL');
  }
}
